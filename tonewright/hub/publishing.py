"""Write a model's folder with its card, and upload folders."""

import tempfile
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi

from tonewright_io.errors import InputError

from .cards import Card


def upload(
    folder: Path,
    repo: str,
    private: bool | None = None,
    token: str | bool | None = None,
    space: bool = False,
    **commit: Any,
) -> Any:
    """Create the repository if it is new, and commit the folder to it."""
    api = HfApi(token=token)
    kind: dict[str, Any] = {"repo_type": "space" if space else "model"}
    try:
        sdk = "gradio" if space else None
        made = api.create_repo(repo, private=private, exist_ok=True, space_sdk=sdk, **kind)
        return api.upload_folder(repo_id=made.repo_id, folder_path=folder, **kind, **commit)
    except Exception as error:  # the client has errors of several libraries, with no common base
        raise InputError(
            f"The upload to {repo} failed. Check the name and the network, and run "
            f"`hf auth login`. {' '.join(str(error).split())}"
        ) from error


class WithCard:
    """For a pipeline, whose stock `push_to_hub` would write an empty card."""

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
        """Upload a full folder. `commit` may hold `commit_message`, `revision` and `create_pr`."""
        with tempfile.TemporaryDirectory() as folder:
            self.save_pretrained(folder, repo_id)
            return upload(Path(folder), repo_id, private, token, **commit)
