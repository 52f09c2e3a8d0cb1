/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The `edgewise` command: runs a libsigrok client with the overlay preloaded. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "config.h"
#include "launcher/doctor.h"
#include "launcher/install.h"
#include "launcher/obstacle.h"

/* The last three are as in env(1). */
enum { EXIT_USAGE = 2, EXIT_NO_OVERLAY = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static const char usage[] =
	"Usage: edgewise COMMAND [ARGUMENT...]\n"
	"       edgewise --env | --doctor | --help | --version\n"
	"\n"
	"Runs sigrok-cli, pulseview or any other libsigrok client with edgewise's\n"
	"ScanaPLUS driver, its readers for VCD, FST, CSV, .sr, .sal and .dsl files,\n"
	"its .sr, VCD and CSV writers, its faster decoding, and its tables,\n"
	"triggers and inspection of buses.\n"
	"\n"
	"Options:\n"
	"  --env      print shell commands that make plain sigrok-cli and pulseview\n"
	"             use edgewise: eval \"$(edgewise --env)\"\n"
	"  --doctor   check the clients and any ScanaPLUS, and say what to mend\n"
	"  --help     print this help\n"
	"  --version  print the version\n"
	"\n"
	"Examples:\n"
	"  edgewise sigrok-cli --driver scanaplus --time 2s -o capture.sr\n"
	"  edgewise sigrok-cli -i capture.sr -O inspect\n"
	"  edgewise sigrok-cli -i capture.sr -P i2c:scl=6:sda=7 -O jsonl\n"
	"  edgewise sigrok-cli -i simulation.vcd -P uart:rx=tx\n"
	"  edgewise pulseview -d scanaplus:conn=sim\n";

G_GNUC_PRINTF(2, 3) static int complain(int status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *message = g_strdup_vprintf(format, args);
	va_end(args);
	fprintf(stderr, "edgewise: %s\n", message);
	return status;
}

/*
 * sigrok-cli sets no locale, so GLib takes its arguments for ASCII and refuses a time such as 5µs.
 * This variable overrides GLib's idea of the locale's encoding.
 */
static void allow_utf8_arguments(char **command)
{
	for (; *command; command++)
		if (!g_str_is_ascii(*command) && g_utf8_validate(*command, -1, NULL))
			g_setenv("CHARSET", "UTF-8", FALSE);
}

/* The process becomes the client, so its exit status and signals are the client's own. */
static int launch(const char *folder, char **command)
{
	g_autofree char *program = install_find_command(*command);
	g_autofree char *obstacle = program ? obstacle_in(program, folder) : NULL;

	if (!program)
		return complain(EXIT_NOT_FOUND, "%s: command not found", *command);
	if (obstacle)
		return complain(EXIT_NO_OVERLAY, "%s %s; " OBSTACLE_REMEDY, program, obstacle);
	allow_utf8_arguments(command);
	execvp(program, command);
	return complain(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s: %s",
	                program, g_strerror(errno));
}

static int print_environment(const char *folder)
{
	g_autofree char *links = g_build_filename(folder, LINKS_FOLDER, NULL);
	g_autofree char *quoted = g_shell_quote(links);

	printf("case \"$PATH\" in %s:*) ;; *) export PATH=%s:\"$PATH\" ;; esac\n", quoted, quoted);
	return EXIT_SUCCESS;
}

static int run(char **arguments, bool is_option)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *folder = install_find_folder(&error);

	if (!folder || !install_preload(folder, &error))
		return complain(EXIT_NO_OVERLAY, "%s", error->message);
	if (!is_option)
		return launch(folder, arguments);
	if (g_str_equal(*arguments, "--env"))
		return print_environment(folder);
	return doctor_examine(folder) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	g_autofree char *own_name = g_path_get_basename(argc ? *argv : "");

	/* Called through one of the links. */
	if (g_str_equal(own_name, "sigrok-cli") || g_str_equal(own_name, "pulseview")) {
		*argv = own_name;
		return run(argv, false);
	}
	if (argc < 2 || (argc == 2 && g_str_equal(argv[1], "--")))
		return complain(
			EXIT_USAGE,
			"no command given, such as sigrok-cli or pulseview; see 'edgewise --help'");
	if (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h"))
		return fputs(usage, stdout) < 0;
	if (g_str_equal(argv[1], "--version") || g_str_equal(argv[1], "-V"))
		return puts(PACKAGE_STRING) < 0;
	if (g_str_equal(argv[1], "--env") || g_str_equal(argv[1], "--doctor"))
		return argc == 2 ? run(argv + 1, true)
		                 : complain(EXIT_USAGE, "%s takes no arguments", argv[1]);
	if (g_str_equal(argv[1], "--"))
		return run(argv + 2, false);
	if (*argv[1] == '-')
		return complain(EXIT_USAGE, "unknown option %s; see 'edgewise --help'", argv[1]);
	return run(argv + 1, false);
}
