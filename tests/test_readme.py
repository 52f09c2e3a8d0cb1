"""The README's examples do what it says, and the manual's links lead somewhere."""

import os
import re

from support import BUILD, SOURCE, Case, needs

README = (SOURCE / "README.md").read_text()


class Readme(Case):
    @needs("sigrok-cli", "jq")
    def test_examples(self):
        blocks = "".join(re.findall(r"^```console\n(.*?)^```", README, re.S | re.M))
        examples = re.split(r"^\$ ", blocks, flags=re.M)[1:]
        self.assertGreater(len(examples), 3)
        for example in examples:
            command, *shown = example.splitlines()
            done = self.run_command("sh", "-c", command, env={"PATH": f"{BUILD}:{os.environ['PATH']}"})
            self.assertEqual(done.text.splitlines(), shown, command)

    def test_links(self):
        pages = sorted((SOURCE / "docs").glob("*.md"))
        for page in pages:
            self.assertIn(f"(docs/{page.name})", README)
        for page in [SOURCE / "README.md", *pages]:
            for target, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", page.read_text()):
                path = page.parent / target if target else page
                self.assertTrue(path.exists(), f"{page.name}: {target}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M)
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", text).replace(" ", "-")
                                           for text in headings], page.name)
