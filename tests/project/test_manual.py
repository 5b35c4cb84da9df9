"""The manual agrees with the source, and its links lead somewhere."""
import re
import subprocess

import pytest


def pages(root):
    return [root / "README.md", *sorted(root.glob("docs/*.md")), *root.glob("examples/*.md")]


def without_code(page):
    return re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the tree."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_code(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("name", ["api.md", "options.md"])
def test_the_reference_is_current(root, tmp_path, name):
    subprocess.run([root / "docs" / "generate.py", tmp_path], check=True)
    assert (root / "docs" / name).read_text() == (tmp_path / name).read_text(), \
        f"docs/{name} is stale: build, then run docs/generate.py"


def test_the_reference_misses_no_function_kind_or_option(root, ams, declared):
    assert [name for name in declared
            if not re.search(rf"[ *]{name}\(\w", (root / "docs" / "api.md").read_text())] == []
    sections = dict(re.findall(r"(?ms)^##+ (\w+)$(.*?)(?=^#|\Z)",
                               (root / "docs" / "options.md").read_text()))
    assert {row["kind"] for row in ams.rows("describe")} < set(sections)
    assert [row for row in ams.rows("describe", "--table", "options") if row["action"]
            and f"`{row['option']}`" not in sections[row["kind"] or row["action"]]] == []


def test_every_warning_code_is_documented(root):
    sources = [path for path in root.glob("lib/**/*.c") if path.name != "warnings.c"]
    arguments = [argument for path in sources
                 for argument in re.findall(r"\bams_warn\([^,]+,\s*([^,]+),", path.read_text())]
    assert len(arguments) > 50
    assert [text for text in arguments if '"' not in text] == [], "write a code in its call"
    codes = set(re.findall(r'"(\w+)"', " ".join(arguments)))
    manual = "".join(page.read_text() for page in pages(root))
    assert sorted(code for code in codes if f"`{code}`" not in manual) == []


def test_every_name_under_warnings_is_in_the_source(root):
    source = "".join(path.read_text() for path in root.glob("lib/**/*.c"))
    sections = [section for page in pages(root) for section
                in re.findall(r"(?ms)^## Warnings$(.*?)(?=^## |\Z)", page.read_text())]
    names = set(re.findall(r"`(\w+)`", "".join(sections)))
    assert len(names) > 50 and sorted(name for name in names if f'"{name}"' not in source) == []


def test_every_link_resolves(root):
    broken = [(page.name, str(target), anchor) for page in pages(root)
              for target, anchor in links(page)
              if not target.exists() or (anchor and anchor not in anchors(target))]
    assert broken == []


def test_the_readme_lists_every_page(root):
    assert set(root.glob("docs/*.md")) - {page for page, _ in links(root / "README.md")} == set()


def test_the_changelog_opens_with_this_version(root, ams):
    newest = re.search(r"(?m)^## (\S+)", (root / "docs" / "changelog.md").read_text())[1]
    assert newest == ams("--version").stdout.split()[-1]
