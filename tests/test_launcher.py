"""The `edgewise` command, and what its library exports."""

import os
import re
import shutil
import signal
import unittest

from support import BUILD, LAUNCHER, SANITIZER_RUNTIME, Case, needs

LIBRARY = BUILD / "libedgewise.so"
EMPTY_PROGRAM = "int main(void) { return 0; }\n"


@unittest.skipIf(SANITIZER_RUNTIME, "a sanitized overlay loads only after the sanitizer's runtime")
class LauncherCase(Case):
    def launch(self, *arguments, **options):
        return self.run_command(LAUNCHER, *arguments, **options)

    def script(self, name, body):
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def compile(self, name, source, *flags):
        self.run_command("cc", "-o", name, self.write("source.c", source), *flags)
        return self.folder / name

    def copy(self, folder, *files):
        """Copy the launcher and these files to a new folder; return the new launcher."""
        (self.folder / folder).mkdir(parents=True)
        for file in (LAUNCHER, *files):
            shutil.copy(file, self.folder / folder)
        return self.folder / folder / "edgewise"


class Options(LauncherCase):
    def test_help(self):
        for option in ("--help", "-h"):
            done = self.launch(option)
            self.assertRegex(done.text, r"(?s)^Usage: edgewise COMMAND.*--env .*--doctor ")
            self.assertEqual(done.said, "")

    def test_version(self):
        for option in ("--version", "-V"):
            self.assertRegex(self.launch(option).text, r"^edgewise \d+\.\d+\S*\n$")

    def test_usage_errors(self):
        for arguments, cause in [([], "no command given"), (["--"], "no command given"),
                                 (["--bogus", "true"], "unknown option --bogus"),
                                 (["--env", "x"], "--env takes no arguments"),
                                 (["--doctor", "x"], "--doctor takes no arguments")]:
            with self.subTest(arguments):
                done = self.launch(*arguments, status=2)
                self.assertIn(f"edgewise: {cause}", done.said)
                self.assertEqual(done.text, "")


class Running(LauncherCase):
    def test_arguments_arrive_unchanged(self):
        done = self.launch("--", "printf", "[%s]", "two words", "", "--help", "$HOME*")
        self.assertEqual(done.text, "[two words][][--help][$HOME*]")

    def test_standard_streams_are_the_commands(self):
        done = self.launch("sh", "-c", "cat; echo aside >&2", stdin=b"through")
        self.assertEqual((done.text, done.said), ("through", "aside\n"))

    def test_exit_status_is_kept(self):
        self.launch("sh", "-c", "exit 42", status=42)

    def test_death_by_signal_is_kept(self):
        self.launch("sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)

    def test_missing_command(self):
        for command in ("no-such-command", "./no-such-command"):
            self.assertEqual(self.launch(command, status=127).said,
                             f"edgewise: {command}: command not found\n")

    def test_command_that_is_not_executable(self):
        self.write("plain", "true\n")
        self.assertIn("cannot run ./plain: Permission denied", self.launch("./plain", status=126).said)

    def test_existing_preload_is_extended(self):
        done = self.launch("printenv", "LD_PRELOAD", env={"LD_PRELOAD": "libm.so.6"})
        self.assertEqual(done.text, f"libm.so.6:{LIBRARY}\n")

    def test_nested_launchers_preload_once(self):
        done = self.launch(LAUNCHER, "printenv", "LD_PRELOAD", env={"LD_PRELOAD": ""})
        self.assertEqual(done.text, f"{LIBRARY}\n")


@needs("sigrok-cli")
class Utf8Arguments(LauncherCase):
    def test_units_names_and_texts(self):
        levels = "1" + "".join(f"1{byte:08b}0"[::-1] for byte in "aé".encode()) + "1" * 9
        self.write("in.csv", "Tür\n" + "".join(f"{level}\n" * 10 for level in levels))
        done = self.launch("sigrok-cli", "-I", "csv:samplerate=1000000", "-i", "in.csv", "--time", "5µs",
                           "--config", "triggerpattern=uart rx=Tür baudrate=100000 when text=é", "--show")
        self.assertIn("Logic sample count: 5\n", done.text)


class Installation(LauncherCase):
    def test_missing_library(self):
        done = self.run_command(self.copy("alone/bin"), "echo", "ran", status=125)
        self.assertIn("libedgewise.so is missing", done.said)
        self.assertEqual(done.text, "")

    def test_damaged_library(self):
        cut_short = self.write("libedgewise.so", LIBRARY.read_bytes()[:2000])
        done = self.run_command(self.copy("damaged", cut_short), "echo", "ran", status=125)
        self.assertIn("libedgewise.so is damaged", done.said)
        self.assertEqual(done.text, "")

    def test_folder_with_a_space(self):
        done = self.run_command(self.copy("my tools", LIBRARY), "sigrok-cli", "-L")
        self.assertRegex(done.text, r"\n +scanaplus ")

    def test_folder_with_a_colon_is_refused(self):
        self.assertIn("cannot preload", self.run_command(self.copy("a:b", LIBRARY), "true", status=125).said)


class PlainCommands(LauncherCase):
    def shell(self, commands):
        return self.run_command("sh", "-ec", commands, LAUNCHER, timeout=60).text

    def test_env_gives_plain_sigrok_cli_the_driver(self):
        self.assertNotRegex(self.shell("sigrok-cli -L"), r"\n +scanaplus ")
        self.assertIn("ScanaPLUS with 9 channels",
                      self.shell('eval "$("$0" --env)"; sigrok-cli -d scanaplus:conn=sim --scan'))

    def test_env_twice_changes_nothing(self):
        lines = self.shell('for i in 1 2; do eval "$("$0" --env)"; printenv PATH; done;'
                           'sigrok-cli -d scanaplus:conn=sim --scan').splitlines()
        self.assertEqual(lines[:2], [f"{BUILD}/bin:{os.environ['PATH']}"] * 2)
        self.assertIn("ScanaPLUS", lines[-1])

    def test_link_without_a_client_does_not_run_itself(self):
        done = self.run_command(BUILD / "bin/pulseview", env={"PATH": f"{BUILD}/bin"}, status=127)
        self.assertIn("pulseview: command not found", done.said)


class Refusals(LauncherCase):
    def assert_refused(self, program, cause):
        said = self.launch(program, status=125).said
        self.assertIn(f"edgewise: {program} {cause}", said)
        self.assertIn("use your distribution's", said)

    def test_flatpak_wrapper(self):
        wrapper = self.script("pulseview", 'exec flatpak run org.sigrok.PulseView "$@"')
        self.assert_refused(wrapper, "runs in a Flatpak")

    @needs("cc")
    def test_static_client(self):
        # Without libc, whose static form may not be installed.
        client = self.compile("client", "void _start(void) {}\n", "-static", "-nostdlib")
        self.assert_refused(client, "is statically linked")

    @needs("cc")
    def test_client_with_its_own_libsigrok(self):
        self.assert_refused(self.compile("sigrok-cli", EMPTY_PROGRAM), "has its libsigrok statically linked")

    @needs("cc")
    def test_other_libsigrok_abi(self):
        library = self.compile("other.so", "void sr_init(void) {}\n", "-shared", "-fPIC",
                               "-Wl,-soname,libsigrok.so.99")
        client = self.compile("client", "void sr_init(void);\nint main(void) { sr_init(); }\n", library)
        self.assert_refused(client, "uses libsigrok.so.99, but edgewise is built for libsigrok.so.")


class Doctor(LauncherCase):
    def setUp(self):
        super().setUp()
        self.clients = self.folder / "clients"
        self.clients.mkdir()
        (self.clients / "sigrok-cli").symlink_to(shutil.which("sigrok-cli"))

    def findings(self, probe="true", status=0):
        """With only our folder of clients, and a stand-in for the program that opens USB devices."""
        launcher = self.copy("installed", LIBRARY, self.script("edgewise-probe", probe))
        return self.run_command(launcher, "--doctor", env={"PATH": str(self.clients)}, status=status).text

    def test_healthy_installation(self):
        text = self.findings()
        self.assertRegex(text, r"ok +the overlay is .*/installed/libedgewise.so\n")
        self.assertRegex(text, r"ok +sigrok-cli \d\S+ at .*, with libsigrok \d\S+: the overlay takes effect")
        self.assertRegex(text, r"note +pulseview is not installed")
        self.assertRegex(text, r"note +plain commands do not use edgewise.*edgewise --env")
        self.assertRegex(text, r"note +no ScanaPLUS is attached")

    def test_no_client(self):
        (self.clients / "sigrok-cli").unlink()
        self.assertRegex(self.findings(status=1), "PROBLEM +edgewise needs one of these two clients")

    def test_client_that_drops_the_overlay(self):
        (self.clients / "sigrok-cli").unlink()
        self.script("clients/sigrok-cli", f'LD_PRELOAD= exec "{shutil.which("sigrok-cli")}" "$@"')
        self.assertRegex(self.findings(status=1), "PROBLEM .*/sigrok-cli does not take the overlay")

    def test_flatpak_client(self):
        self.script("clients/pulseview", "exec flatpak run org.sigrok.PulseView")
        self.assertRegex(self.findings(status=1), "PROBLEM .*/pulseview runs in a Flatpak")

    def test_device_that_opens(self):
        self.assertRegex(self.findings("echo the ScanaPLUS can be opened"), "ok +the ScanaPLUS can be opened")

    def test_probe_that_dies(self):
        self.assertRegex(self.findings("kill -ALRM $$", status=1), "PROBLEM +the search for devices crashed")

    def test_device_without_permission(self):
        self.assertRegex(self.findings("echo no permission; exit 1", status=1),
                         r"(?s)PROBLEM +no permission\n.*60-edgewise.rules.* /etc/udev/rules.d/")

    @needs("umockdev-run")
    def test_real_probe_on_an_empty_bus_with_plain_commands(self):
        text = self.run_command("umockdev-run", "--", "env", f"PATH={BUILD}/bin:{self.clients}",
                                LAUNCHER, "--doctor").text
        self.assertRegex(text, "ok +plain sigrok-cli and pulseview commands use edgewise")
        self.assertRegex(text, "note +no ScanaPLUS is attached")


@needs("nm", "ldd")
class Exports(LauncherCase):
    """In a preloaded library, any other export could replace one of the client's own functions."""

    def exports(self, library):
        listing = self.run_command("nm", "-D", "--defined-only", library).text
        return {line.split()[-1].partition("@")[0] for line in listing.splitlines()}

    def decode_library(self):
        folder = self.run_command("pkg-config", "--variable=libdir", "libsigrokdecode").text.strip()
        return f"{folder}/libsigrokdecode.so"

    def test_only_wrappers_of_libsigrok(self):
        real = re.search(r"libsigrok\.so\S* => (\S+)", self.run_command("ldd", LIBRARY).text)[1]
        ours = self.exports(LIBRARY) - self.exports(self.decode_library())
        self.assertIn("sr_init", ours)
        self.assertEqual({name for name in ours if not name.startswith("sr_")}, set())
        self.assertEqual(ours - self.exports(real), set())
