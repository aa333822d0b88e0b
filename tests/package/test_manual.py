"""The manual agrees with itself and with the rest of the project."""

import re
import sys
import unittest

import tap
from tap import SOURCE

sys.path.append(str(SOURCE / "tools"))
import reference_pages  # noqa: E402

PAGES = {path: path.read_text() for path in [SOURCE / "README.md", *sorted((SOURCE / "docs").rglob("*.md"))]}
INCLUDES = "".join(path.read_text() for path in (SOURCE / "client-pawn").glob("*.inc"))


def prose(text):
    return re.sub(r"(?s)```.*?```", "", text)


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", prose(text))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links():
    """Each as the page that has it, the file that it names, and the anchor."""
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(text)):
            yield page, (page.parent / target).resolve() if target else page, anchor


class Manual(unittest.TestCase):
    maxDiff = None

    def test_every_link_leads_somewhere(self):
        known = {page: anchors(text) | {""} for page, text in PAGES.items()}
        broken = [
            f"{page.relative_to(SOURCE)}: {target.name}#{anchor}"
            for page, target, anchor in links()
            if not target.exists() or anchor not in known.get(target, {""})
        ]
        self.assertEqual(broken, [])

    def test_every_page_and_picture_is_linked_to(self):
        files = {path for path in (SOURCE / "docs").rglob("*") if path.is_file()}
        self.assertEqual(files - {target for page, target, _ in links() if target != page}, set())

    def test_the_source_names_only_pages_that_exist(self):
        folders = [path for path in SOURCE.iterdir() if path.is_dir() and path.name not in ("build", ".git")]
        text = "".join(
            path.read_text(errors="ignore")
            for folder in folders
            for path in folder.rglob("*")
            if path.is_file()
        )
        names = set(re.findall(r"\bdocs/[\w/-]+\.md", text))
        self.assertEqual([name for name in names if not (SOURCE / name).exists()], [])

    def test_the_manual_names_only_natives_and_constants_that_exist(self):
        named = {
            name for text in PAGES.values() for name in re.findall(r"\bA3D_[A-Z]+[a-z]\w*\b(?!\*)", text)
        }
        named |= {
            name
            for page, text in PAGES.items()
            if "scripting" in page.parts
            for name in re.findall(r"\bA3D_[A-Z_]*[A-Z]\b(?!\*)", text)
        }
        self.assertEqual(named - set(re.findall(r"\w+", INCLUDES)), set())

    def test_the_reference_is_what_the_includes_say(self):
        mistakes = []
        texts = reference_pages.render(reference_pages.read_pages(mistakes))
        self.assertEqual(mistakes, [])
        written = {page.name: text for page, text in PAGES.items() if page.parent == reference_pages.FOLDER}
        self.assertTrue(written == texts, "run tools/reference_pages.py")

    def test_each_recipe_quotes_its_example(self):
        recipes = [page for page in PAGES if page.parent.name == "recipes" and page.name != "README.md"]
        self.assertGreaterEqual(len(recipes), 8)
        for page in recipes:
            with self.subTest(page.name):
                examples = [
                    target for origin, target, _ in links() if origin == page and target.suffix == ".pwn"
                ]
                lines = {line.strip() for example in examples for line in example.read_text().splitlines()}
                quoted = "".join(re.findall(r"(?s)```pawn\n(.*?)```", PAGES[page])).splitlines()
                self.assertTrue(examples and quoted)
                self.assertEqual(
                    [line for line in map(str.strip, quoted) if line not in lines | {"// ..."}], []
                )


if __name__ == "__main__":
    tap.main()
