"""Asks `changes` about an edit."""


def get_changes(repo, before, after):
    """Commits `before`, writes `after` over it, and returns the entries."""
    repo.commit(before)
    repo.write(after)
    return repo.get_json("changes", "--base", "HEAD")["changes"]


def apply_edit(files, *replacements):
    """The files with each (old, new) replaced in paths and texts. A file whose path changes is deleted."""
    result = dict.fromkeys(files)
    for old, _ in replacements:
        assert any(old in path + text for path, text in files.items()), f"no file has {old!r}"
    for path, text in files.items():
        for old, new in replacements:
            path, text = path.replace(old, new), text.replace(old, new)
        result[path] = text
    return result


def list_relevant_names(changes):
    return {change["name"] for change in changes if change["relevant"]}
