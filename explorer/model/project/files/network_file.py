"""Saving and opening a network."""

import dataclasses
import json
import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.progress import Progress, Work, already_done, run, uninterruptible
from explorer.model.networks.data.dataset import Example
from explorer.model.networks.data.vocabulary import TokenVocabulary
from explorer.model.networks.network import Network, NetworkRecord
from explorer.model.networks.pretrained.fingerprints import fingerprint, has_fingerprint
from explorer.model.networks.pretrained.folder import model_folder, name_of, read_pretrained
from explorer.model.networks.timeline import read_timeline, timeline_arrays
from explorer.model.project.files.sharing import network_to_share
from explorer.model.project.files.tensor_file import (
    TensorFile,
    is_tensor_file,
    prefixed,
    read_tensor_file,
    string_arrays,
    understood,
    write_tensor_file,
)
from explorer.model.text.settings import CorpusSettings


def require_own_extension(path: Path) -> None:
    if path.suffix.lower() != ".safetensors":
        message = _("A network is saved in Wordscope's own format. End {path} in .safetensors.")
        raise WordscopeError(message.format(path=path))


def save_network(network: Network, path: str | os.PathLike[str]) -> Work[None]:
    """Save the network at once, whether or not the result is passed to `run`."""
    return already_done(export_network(network, Path(path)))


def export_network(network: Network, path: Path) -> Work[None]:
    """Write the network for someone else, without any passage of its text."""
    require_own_extension(path)
    stage = _("Writing {name}").format(name=path.name)
    shared = yield from uninterruptible(partial(network_to_share, network), stage)
    yield from write_tensor_file(path, without_folder(pack_network(shared)))


def without_folder(file: TensorFile) -> TensorFile:
    """Return a pretrained model's file with only its folder's name, as a path names its user."""
    if "folder" not in file.description:
        return file
    name = name_of(Path(file.description["folder"].replace("\\", "/")))
    return TensorFile({**file.description, "folder": name}, {})


def load_network(path: str | os.PathLike[str]) -> Work[Network]:
    """Return the network in one of Wordscope's own files, or in a pretrained model's folder."""
    path = Path(path)
    yield Progress(_("Reading {name}").format(name=path.name))
    if path.is_dir() or model_folder(path):
        return (yield from read_pretrained(model_folder(path) or path))
    file = read_tensor_file(path) if is_tensor_file(path) else None
    if file is None or file.description.get("content") != "network":
        message = _(
            "{path} holds no network. Choose one made by train lm, classifier, recall or seq2seq, "
            "or a pretrained model's folder."
        )
        raise WordscopeError(message.format(path=path))
    with understood(path):
        return unpack_network(file)


def pack_network(network: Network) -> TensorFile:
    """Return the network as a file. A pretrained model's has only its folder and fingerprint."""
    if network.folder:
        where = {"folder": str(network.folder), "fingerprint": fingerprint(network)}
        return TensorFile({"content": "network", **where}, {})
    description: dict[str, Any] = {
        "content": "network",
        "kind": network.kind,
        "architecture": network.architecture,
        "record": dataclasses.asdict(network.record),
        "corpus_settings": dataclasses.asdict(network.source.reading),
        "units": {"source": network.source.unit, "target": network.target.unit},
    }
    examples = [json.dumps(example, ensure_ascii=False) for example in network.examples]
    arrays = {
        **prefixed("weights", network.weights),
        **string_arrays("source", network.source.tokens),
        **string_arrays("target", network.target.tokens),
        **string_arrays("examples", examples),
        **timeline_arrays(network.timeline),
    }
    return TensorFile(description, arrays)


def unpack_network(file: TensorFile) -> Network:
    described = file.description
    if "folder" in described:
        return _referred_to(Path(described["folder"]), described["fingerprint"])
    reading = CorpusSettings.from_json(described["corpus_settings"])
    source, target = (
        TokenVocabulary(described["units"][side], reading, file.strings(side))
        for side in ("source", "target")
    )
    weights = {name: np.asarray(array, np.float32) for name, array in file.under("weights").items()}
    return Network(
        described["kind"],
        source,
        target,
        weights,
        NetworkRecord.from_json(described["record"]),
        [Example(*json.loads(example)) for example in file.strings("examples")],
        described["architecture"],
        timeline=read_timeline(file.arrays, weights),
    )


def _referred_to(folder: Path, expected: str) -> Network:
    if len(folder.parts) == 1 and "\\" not in folder.name:
        message = _(
            "The pretrained model {name} does not travel with a project. "
            "Drop its folder on the window, and the project will find it there."
        )
        raise WordscopeError(message.format(name=folder))
    message = _(
        "The model's folder is no longer at {folder}. If it has moved, or this is another "
        "computer, drop the folder on the window, and the project will find it there."
    )
    if not folder.is_dir():
        raise WordscopeError(message.format(folder=folder))
    network = run(read_pretrained(folder))
    if not has_fingerprint(network, expected):
        message = _("{folder} now holds another model. Drop it on the window to open that one.")
        raise WordscopeError(message.format(folder=folder))
    return network
