from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).parent

setup(
    name="tonewright",
    version="0.1.0",
    description="Product copy and headlines in style, on a CPU, with the facts kept",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    # `metrics` goes inside `tonewright`, since users have a metrics.py of their own.
    packages=[
        *find_packages(include=["tonewright*", "modeling_*", "datasets_scripts*"]),
        "tonewright.metrics",
    ],
    package_dir={"tonewright.metrics": "metrics"},
    package_data={
        "datasets_scripts": ["corpus/README.md", "corpus/*/*.jsonl", "corpus/frames/*.txt"],
        "modeling_dhst": ["chunker.safetensors"],
        "tonewright": ["starters/*/*", "studio/*.css", "studio/desk.html", "studio/desk.js"],
        "tonewright.metrics": ["*/*.py", "*/README.md"],
    },
    install_requires=[
        "accelerate>=1.16,<2",
        "chardet>=7.8,<8",
        "datasets>=5.2,<6",
        "defusedxml>=0.7,<0.8",  # openpyxl uses it, when present, against XML bombs
        "evaluate>=0.4.6,<0.5",
        "filelock>=3.32,<4",
        "feedparser>=6.0.11,<7",
        "networkx>=3.2,<4",
        "onnx>=1.17,<2",
        "onnxruntime>=1.20,<2",
        "openpyxl>=3.1,<3.2",
        "peft>=0.22,<1",
        "pyarrow>=21,<28",
        "pyyaml>=6,<7",
        "rouge-score>=0.1.2,<0.2",
        "sacrebleu>=2.4,<3",
        "safetensors>=0.8,<1",
        "scikit-learn>=1.5,<2",
        "scipy>=1.11,<2",
        "torch>=2.6,<3",
        "tqdm>=4.66,<5",
        "transformers>=5.24,<6",
        "xlsxwriter>=3.2,<4",
    ],
    extras_require={
        "bench": ["ctranslate2>=4.6,<5", "matplotlib>=3.9,<4"],
        "studio": ["gradio>=6.34,<7"],
        "dev": [
            "tonewright[bench,studio]",
            "bert-score>=0.3.13,<0.4",
            "hypothesis>=6,<7",
            "import-linter>=2.18,<3",
            "mypy>=2,<3",
            "playwright>=1.50,<2",
            "pytest>=9,<10",
            "pytest-xdist>=3.6,<4",
            "ruff>=0.17,<0.18",
            "types-PyYAML>=6,<7",
        ],
    },
    entry_points={"console_scripts": ["tonewright = tonewright.cli:main"]},
)
