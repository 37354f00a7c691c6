"""The commands predict, explain, trace and embed."""

import json
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from explorer.cli.arguments import add_command, add_corpus, corpus_from
from explorer.cli.output import run_with_bar, show_lines, show_result, warn
from explorer.model.base.decoding import read_lines
from explorer.model.base.errors import WordscopeError
from explorer.model.base.language import _
from explorer.model.base.notes import Notes
from explorer.model.embedding.embedding import Embedding
from explorer.model.maps.documents import find_documents
from explorer.model.networks.analysis.attribution import explain
from explorer.model.networks.analysis.results import cautions
from explorer.model.networks.data.vocabulary import shown
from explorer.model.networks.gradients import Gradients, backward, lengths, teacher_forcing
from explorer.model.networks.inference import predict, trace
from explorer.model.networks.network import Network
from explorer.model.networks.pretrained.vectors import document_vectors, embed
from explorer.model.networks.prompts import trace_chat
from explorer.model.networks.trace import Trace, TracePosition
from explorer.model.project.files.embedding_file import export_embedding, require_known_extension
from explorer.model.project.files.network_file import load_network
from explorer.model.training.placement import telling_of_a_fallback


def register(commands: Any) -> None:
    def add(name: str, command: Callable[[Namespace], None], summary: str) -> ArgumentParser:
        parser = add_command(commands, name, command, summary)
        parser.add_argument(
            "model",
            type=Path,
            metavar="MODEL",
            help=_("a trained network, or a pretrained model's folder"),
        )
        return parser

    parser = add("predict", _predict, _("give each line its label, continuation or translation"))
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--encoding", metavar="NAME")
    parser.add_argument("--beam", type=int, default=1, metavar="N", help=_("the beam's width"))
    sampling = _("for a language model; 0 always takes the likeliest token")
    parser.add_argument("--temperature", type=float, default=0, help=sampling)
    parser.add_argument("--seed", type=int, default=1)
    _add_device(parser)
    parser = add("explain", _explain, _("say what each token does for the label"))
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--label", help=_("the label to explain, if not the predicted one"))
    parser = add("trace", _trace, _("print every gate and state, or every head, at every token"))
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--layer", type=int, default=1, help=_("which layer, from 1"))
    chat = _("put the text into the model's chat template, as a question")
    parser.add_argument("--chat", action="store_true", help=chat)
    parser.add_argument("--weights", action="store_true", help=_("add the weights, under --json"))
    gradients = _("for a recurrent network, add each token's loss and the gradients of its states")
    parser.add_argument("--gradients", action="store_true", help=gradients)
    target = _("the label or the output that the loss is of, if not the model's own")
    parser.add_argument("--target", default="", help=target)
    summary = _("make vectors for a corpus's words with a pretrained model")
    parser = add_command(commands, "embed", _embed, summary)
    parser.add_argument("model", type=Path, metavar="FOLDER", help=_("a pretrained model's folder"))
    add_corpus(parser)
    parser.add_argument("--dim", type=int, metavar="N", help=_("keep so many dimensions, by PCA"))
    documents = _("a vector for each document instead, under its title")
    parser.add_argument("--documents", action="store_true", help=documents)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", required=True)
    _add_device(parser)


def _add_device(parser: ArgumentParser) -> None:
    which = _("auto, cpu, cuda, cuda:N or mps. By default, a GPU if a trial shows it to be faster")
    parser.add_argument("--device", default="auto", help=which)


def _embed(arguments: Namespace) -> None:
    require_known_extension(arguments.output)
    network = run_with_bar(load_network(arguments.model))
    corpus = corpus_from(arguments)
    started = time.perf_counter()
    if arguments.documents:
        encoding = document_vectors(network, corpus, arguments.dim, arguments.device)
        matrix = run_with_bar(telling_of_a_fallback(encoding, warn))
        model = Embedding.imported(
            run_with_bar(find_documents(corpus, given=matrix)).points.vectors
        )
    else:
        model = run_with_bar(embed(network, corpus, arguments.dim, arguments.device))
    seconds = time.perf_counter() - started
    for note in network.record.notes if arguments.documents else model.notes:
        warn(note)
    run_with_bar(export_embedding(model, arguments.output))
    sizes = {"words": len(model.vectors), "dim": model.vectors.dim}
    titles = (_("Documents") if arguments.documents else _("Words"), _("Dimensions"))
    rows = [(title, f"{size:,}") for title, size in zip(titles, sizes.values(), strict=True)]
    show_result(arguments, {"seconds": seconds, **sizes}, [*rows, (_("Seconds"), f"{seconds:.1f}")])


def _introduce(network: Network) -> None:
    """Warn of which column the network's labels come from, and how far to trust them.

    It is called once the work has succeeded, so that an error is printed alone.
    """
    if network.kind == "classifier" and (column := network.label_column):
        warn(_("Its labels are those of the column “{column}”.").format(column=column))
    for caution in cautions(network):
        warn(caution)


def _predict(arguments: Namespace) -> None:
    network = run_with_bar(load_network(arguments.model))
    notes = Notes()
    lines = read_lines(arguments.file, arguments.encoding, notes)
    for note in notes.lines():
        warn(note)
    choices = (arguments.beam, arguments.temperature, abs(arguments.seed), arguments.device)
    try:
        answers = run_with_bar(telling_of_a_fallback(predict(network, lines, *choices), warn))
    except WordscopeError as error:
        raise WordscopeError(f"{arguments.file}: {error}") from error
    _introduce(network)
    if arguments.json:
        show_lines([json.dumps(answers, ensure_ascii=False)])
    else:
        show_lines(" ".join(answer.splitlines()) for answer in answers)


def _explain(arguments: Namespace) -> None:
    network = run_with_bar(load_network(arguments.model))
    found = run_with_bar(explain(network, arguments.text, arguments.label))
    _introduce(network)
    if found.caution:
        warn(found.caution)
    pairs = zip(found.tokens, found.attributions, strict=True)
    rows = [(shown(token), f"{value:+.4f}") for token, value in pairs]
    title = _("Towards {label}").format(label=found.label)
    show_result(arguments, found._asdict(), [(_("Token"), title), *rows])


def _trace(arguments: Namespace) -> None:
    network = run_with_bar(load_network(arguments.model))
    if arguments.gradients and network.is_transformer:
        raise WordscopeError(_("--gradients is for recurrent networks."))
    is_dictated = arguments.target and network.kind == "seq2seq"
    forced = teacher_forcing(network, arguments.target) if is_dictated else ()
    if arguments.chat:
        traced = run_with_bar(trace_chat(network, arguments.text))
    else:
        traced = trace(network, arguments.text, forced)
    layer = arguments.layer - 1
    values = traced.to_json(layer, arguments.weights)
    summary = _summary(traced, layer)
    if arguments.gradients:
        _add_gradients(backward(traced, arguments.target), layer, values, summary)
    _introduce(traced.network)
    if unknown := [traced.source.tokens[at] for at in values["unknown"]]:
        warn(_("Unknown to the model: {tokens}").format(tokens=" ".join(dict.fromkeys(unknown))))
    show_result(arguments, values, summary)


def _add_gradients(
    gradients: Gradients, layer: int, values: dict[str, Any], summary: list[list[str]]
) -> None:
    stack = gradients.trace.output_stack
    deltas = gradients.deltas[stack][layer]
    states = [name for name in ("h", "c") if name in deltas]
    values["loss"] = gradients.loss
    summary[0] += [_("loss"), *(f"‖δ{name}‖" for name in states)]
    for at, (step, row) in enumerate(zip(values["steps"], summary[1:], strict=True)):
        step["loss"] = float(gradients.losses[at])
        step |= {f"grad_{name}": deltas[name][at].tolist() for name in states}
        row += [f"{step['loss']:.3f}", *(f"{lengths(deltas[name][at]):.3g}" for name in states)]


def _summary(traced: Trace, layer: int) -> list[list[str]]:
    stack = traced.output_stack
    track = traced.tracks[stack]
    steps = range(len(track.tokens))
    columns = {_("Token"): traced.names(stack)}
    heads = traced.heads(stack)
    for name, values in track.layers[layer].items():
        if name != "x" and not heads:
            columns[_("mean {name}").format(name=name)] = [
                f"{vector.mean():.3f}" for vector in values
            ]
    if traced.network.predicts:
        columns[_("Prediction")] = traced.output_names()
        columns["P"] = [f"{traced.probabilities(at)[traced.outputs[at]]:.3f}" for at in steps]
    only_head = [_("Attends to")] if traced.attention else []
    for head, title in enumerate(heads or only_head):
        found = traced.attending(TracePosition(stack, layer, 0, 0, head))
        columns[title] = [found.keys[key] for key in found.alpha.argmax(axis=1)]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]
