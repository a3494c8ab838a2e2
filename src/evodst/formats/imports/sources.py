"""Finding the files to import, and telling whose they are."""

from collections.abc import Sequence
from pathlib import Path

from evodst.core.errors import InputError, raise_fault
from evodst.formats.documents import read_document
from evodst.formats.fields import Fields, Section
from evodst.formats.imports.alexa import from_alexa, is_alexa
from evodst.formats.imports.draft import Draft
from evodst.formats.imports.rasa import from_rasa, is_rasa


def source_files(paths: Sequence[Path]) -> list[Path]:
    """A folder stands for the YAML files under it, apart from hidden ones and installed packages."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        for file in sorted([*path.rglob("*.yml"), *path.rglob("*.yaml")]):
            if not any(part.startswith(".") or part == "site-packages" for part in file.relative_to(path).parts):
                files.append(file)
    return files


def import_domain(paths: Sequence[Path]) -> Draft:
    """One Alexa interaction model, or any number of a Rasa project's files and folders."""
    documents = []
    for file in source_files(paths):
        content = read_document(file, raise_fault)
        document = Fields(content if isinstance(content, Section) else Section(), "", file, raise_fault)
        if is_alexa(document) or is_rasa(document):
            documents.append(document)
        elif file in paths:
            raise InputError(file, "", "not a Rasa domain, Rasa NLU data in YAML, or an Alexa interaction model")
    alexa = next(filter(is_alexa, documents), None)
    if alexa and len(documents) > 1:
        raise InputError(alexa.path, "", "an Alexa interaction model is converted on its own")
    draft = from_alexa(alexa) if alexa else from_rasa(documents)
    if not draft.slots:
        raise InputError(paths[0], "", "no slots that can be converted; give a Rasa domain or an Alexa model's file")
    return draft
