"""What `make install` puts in place works from there, and `make uninstall` takes it all away."""

import os
import re

from support import BUILD, Case, needs


@needs("make", "sigrok-cli")
class Installed(Case):
    def setUp(self):
        super().setUp()
        self.root = self.folder / "root"
        self.make("install")
        self.launcher = self.find("bin/edgewise")

    def make(self, target):
        self.run_command("make", "-s", "-C", BUILD, target, f"DESTDIR={self.root}", env={"MAKEFLAGS": ""})

    def find(self, pattern):
        [path] = self.root.rglob(pattern)
        return path

    def shell(self, script):
        path = f"{self.launcher.parent}:{os.environ['PATH']}"
        return self.run_command("bash", "-e", "-c", script, env={"PATH": path}).text

    def test_plain_commands_capture_and_import(self):
        text = self.shell('eval "$(edgewise --env)"; command -v sigrok-cli pulseview\n'
                          "sigrok-cli --driver scanaplus:conn=sim --time 5ms -O vcd -o capture.vcd\n"
                          "sigrok-cli -i capture.vcd -P uart:rx=1 -B uart=rx")
        self.assertEqual(text.splitlines(), [str(self.find("bin/sigrok-cli")),
                                             str(self.find("bin/pulseview")), "Hello from edgewise!"])

    def test_uninstall_leaves_nothing(self):
        self.make("uninstall")
        left = [path for path in self.root.rglob("*") if not path.is_dir() or "edgewise" == path.name]
        self.assertEqual(left, [])

    def test_man_page_and_completion_know_every_option(self):
        options = sorted(re.findall(r"^  (--\w+)", self.shell("edgewise --help"), re.M))
        self.assertEqual(sorted(re.findall(r"^\.TP\n\.B \\-\\-(\w+)", self.find("edgewise.1").read_text(),
                                           re.M)), [option[2:] for option in options])
        offered = self.shell(f". '{self.find('completions/edgewise')}'; COMP_WORDS=(edgewise --)\n"
                             'COMP_CWORD=1; _edgewise; echo "${COMPREPLY[@]}"')
        self.assertEqual(sorted(offered.split()), options)

    def offered_after(self, words):
        return self.shell(f". '{self.find('completions/edgewise')}'\n"
                          f"COMP_LINE='edgewise sigrok-cli {words}'\n"
                          'COMP_POINT=${#COMP_LINE}; COMP_WORDS=(edgewise sigrok-cli ""); COMP_CWORD=2\n'
                          '_edgewise; echo "${COMPREPLY[@]}"').split()

    @needs("sigrok-cli")
    def test_completion_of_the_client(self):
        for words, wanted in [("-T de", ["deglitch"]), ("-T deglitch:", ["width=", "channels="]), ("-i ", []),
                              ("--input-format vcd:skip=1:de", ["deglitch="]),
                              ("-P uart:rx=1:bau", ["baudrate="]),
                              ("--config tr", ["triggerpattern="]), ("--fra", ["--frames"])]:
            self.assertEqual(self.offered_after(words), wanted)

    @needs("sigrok-cli")
    def test_man_page_and_completion_know_every_module_of_ours(self):
        stock = self.stock("-L").text
        for switch in ("-I ", "-O ", "-T "):
            ours = [name for name in self.offered_after(switch) if f"  {name} " not in stock]
            self.assertTrue(ours)
            for name in ours:
                self.assertRegex(self.find("edgewise.1").read_text(), rf"\b{name}\b")

    @needs("desktop-file-validate")
    def test_desktop_entry_is_valid(self):
        self.assertEqual(self.run_command("desktop-file-validate", self.find("*.desktop")).text, "")
