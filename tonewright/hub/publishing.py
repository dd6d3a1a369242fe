"""Write a model's folder with its card, and upload folders."""

import glob
import tempfile
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi

from tonewright_io.errors import InputError

from .cards import Card

# The kinds of file that an export can hold. Pictures, notes and licences are the owner's.
_OURS = (".json", ".safetensors", ".py", ".txt", ".csv", ".yaml", ".css", ".js")
_FOR_ENDPOINTS = ("handler.py", "requirements.txt")


def _stale(files: list[str], folder: Path, space: bool) -> list[str]:
    """Remote files left by an earlier push that this folder lacks.

    They must be deleted: a leftover adapter's files would take precedence over new weights.
    """
    return [
        name
        for name in files
        if name.endswith(_OURS) and not (folder / name).exists()
        if name not in _FOR_ENDPOINTS and (space or "/" not in name)
    ]


def upload(
    folder: Path,
    repo: str,
    public: bool = False,
    token: str | bool | None = None,
    space: bool = False,
    **commit: Any,
) -> Any:
    """Commit the folder to a repository, which is created if it is new.

    Unless `public` is set, a new repository is private, and an existing public one is refused.
    """
    api = HfApi(token=token)
    kind: dict[str, Any] = {"repo_type": "space" if space else "model"}
    try:
        sdk = "gradio" if space else None
        made = api.create_repo(repo, private=not public, exist_ok=True, space_sdk=sdk, **kind)
        if public or api.repo_info(made.repo_id, **kind).private:
            files = api.list_repo_files(made.repo_id, revision=commit.get("revision"), **kind)
            stale = [glob.escape(name) for name in _stale(files, folder, space)]
            return api.upload_folder(
                repo_id=made.repo_id, folder_path=folder, delete_patterns=stale, **kind, **commit
            )
    except Exception as error:  # the client has errors of several libraries, with no common base
        raise InputError(
            f"The upload to {repo} failed. Check the name and the network, and run "
            f"`hf auth login`. {' '.join(str(error).split())}"
        ) from error
    raise InputError(
        f"{repo} already exists and is public, so nothing was uploaded. Choose another name, or "
        "pass --public (in Python, private=False) to publish there."
    )


class WithCard:
    """A pipeline mixin that saves the model card; the stock `push_to_hub` writes an empty one."""

    model: Any
    card = Card()

    def save_pretrained(self, save_directory: Any, repo: str | None = None, **kwargs: Any) -> None:
        super().save_pretrained(save_directory, **kwargs)  # type: ignore[misc]
        self.card.write(Path(save_directory), self.model.config.model_type, repo)

    def push_to_hub(
        self,
        repo_id: str,
        private: bool | None = None,
        token: str | bool | None = None,
        **commit: Any,
    ) -> Any:
        """Upload a full folder, to a private repository unless `private` is False.

        `commit` may hold `commit_message`, `revision` and `create_pr`.
        """
        with tempfile.TemporaryDirectory() as folder:
            self.save_pretrained(folder, repo_id)
            return upload(Path(folder), repo_id, private is False, token, **commit)
