/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/doctor.h"

#include <stdio.h>
#include <unistd.h>

#include "launcher/install.h"
#include "launcher/obstacle.h"

#define PROBE_PROGRAM "edgewise-probe"
#define UDEV_RULE "60-edgewise.rules"

enum { PATIENCE_SECONDS = 30 };

typedef enum { FINE, ABSENT, BROKEN } Verdict;

G_GNUC_PRINTF(2, 3) static Verdict report(Verdict verdict, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *finding = g_strdup_vprintf(format, args);
	va_end(args);
	printf("%-8s %s\n",
	       verdict == FINE     ? "ok"
	       : verdict == ABSENT ? "note"
	                           : "PROBLEM",
	       finding);
	return verdict;
}

/* The alarm outlives exec, and ends a client that hangs. */
static void limit_time(G_GNUC_UNUSED void *unused)
{
	alarm(PATIENCE_SECONDS);
}

/* Its standard output, then its standard error. */
static char *output_of(const char *const *command, bool *has_succeeded)
{
	/* PulseView must not need a display just to list its drivers. */
	g_auto(GStrv) environment =
		g_environ_setenv(g_get_environ(), "QT_QPA_PLATFORM", "offscreen", TRUE);
	g_autofree char *out = NULL, *errors = NULL;
	g_autoptr(GError) error = NULL;
	int status = 0;

	*has_succeeded = g_spawn_sync(NULL, (char **)command, environment, G_SPAWN_DEFAULT,
	                              limit_time, NULL, &out, &errors, &status, &error) &&
	                 !status;
	return error ? g_strdup(error->message) : g_strconcat(out, errors, NULL);
}

static char *first_group(const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* The overlay has taken effect if the client lists a driver that only the overlay has. */
static Verdict examine_client(const char *name, const char *const *list_options, const char *folder)
{
	g_autofree char *path = install_find_command(name);
	g_autofree char *obstacle = path ? obstacle_in(path, folder) : NULL;
	bool has_run;

	if (!path)
		return report(ABSENT, "%s is not installed (on Debian: sudo apt install %s)", name,
		              name);
	if (obstacle)
		return report(BROKEN, "%s %s; " OBSTACLE_REMEDY, path, obstacle);

	g_autofree char *versions =
		output_of((const char *const[]){ path, "--version", NULL }, &has_run);
	g_autofree char *listing = output_of(
		(const char *const[]){ path, list_options[0], list_options[1], NULL }, &has_run);
	g_autofree char *version = first_group("^\\S+ (\\d\\S*)", versions);
	g_autofree char *library = first_group("libsigrok .*rt: ([^/]+)/", versions);
	g_autofree char *driver = first_group("^\\s*(scanaplus)\\b", listing);

	if (!driver)
		return report(BROKEN, "%s does not take the overlay%s; " OBSTACLE_REMEDY, path,
		              has_run ? "" : ", or does not start at all");
	return report(FINE, "%s %s at %s, with libsigrok %s: the overlay takes effect", name,
	              version ? version : "", path, library ? library : "of an unknown version");
}

static void report_decoders(const char *log)
{
	static const char *const ids[] = { "uart", "spi", "i2c", "can" };
	g_autoptr(GString) in_c = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
		g_autofree char *pattern = g_strdup_printf("edgewise: %s-1 runs (.*)", ids[i]);
		g_autofree char *way = first_group(pattern, log);

		if (way && g_str_equal(way, "in C"))
			g_string_append_printf(in_c, "%s%s", in_c->len ? ", " : "", ids[i]);
		else if (way)
			report(ABSENT, "%s runs %s", ids[i], way);
	}
	if (in_c->len)
		report(FINE, "%s %s in C", in_c->str, strchr(in_c->str, ',') ? "run" : "runs");
}

/* The overlay logs its choices when the client sets up a decoder. */
static void examine_decoding(void)
{
	g_autofree char *path = install_find_command("sigrok-cli");
	bool has_run;
	g_autofree char *said =
		output_of((const char *const[]){ path, "--loglevel=3", "-P", "uart", "-P", "spi",
	                                         "-P", "i2c", "-P", "can", "--show", NULL },
	                  &has_run);
	g_autofree char *choice = first_group("edgewise: (decoding with .*)", said);

	if (choice)
		report(strstr(choice, "edgewise's search") ? FINE : ABSENT, "%s", choice);
	else
		report(ABSENT, "sigrok-cli has no protocol decoders (on Debian: sudo apt install "
		               "libsigrokdecode4)");
	report_decoders(said);
}

static void explain_udev_rule(const char *folder)
{
	g_autofree char *rule = g_build_filename(folder, UDEV_RULE, NULL);
	g_autofree char *quoted = g_shell_quote(rule);

	printf("         To be allowed to open it, run this, then plug it in again:\n"
	       "           sudo cp %s /etc/udev/rules.d/ && sudo udevadm control --reload\n"
	       "         For remote logins, also join the group plugdev.\n",
	       quoted);
}

static Verdict examine_devices(const char *folder)
{
	g_autofree char *probe = g_build_filename(folder, PROBE_PROGRAM, NULL);
	bool has_succeeded;
	g_autofree char *findings =
		g_strchomp(output_of((const char *const[]){ probe, NULL }, &has_succeeded));
	g_auto(GStrv) lines = g_strsplit(findings, "\n", 0);

	if (has_succeeded && !*lines)
		return report(ABSENT,
		              "no ScanaPLUS is attached (scanaplus:conn=sim is a simulated one)");
	if (!*lines)
		return report(BROKEN, "the search for devices crashed or gave no answer");
	for (char **line = lines; *line; line++)
		report(g_str_has_suffix(*line, "can be opened") ? FINE : BROKEN, "%s", *line);
	if (strstr(findings, "permission"))
		explain_udev_rule(folder);
	return has_succeeded ? FINE : BROKEN;
}

static void examine_path(const char *folder)
{
	g_autofree char *links = g_build_filename(folder, LINKS_FOLDER, NULL);
	g_autofree char *plain = g_find_program_in_path("sigrok-cli");

	if (plain && g_str_has_prefix(plain, links))
		report(FINE, "plain sigrok-cli and pulseview commands use edgewise");
	else
		report(ABSENT, "plain commands do not use edgewise; for that, add to your shell's "
		               "profile: eval \"$(edgewise --env)\"");
}

bool doctor_examine(const char *overlay_folder)
{
	report(FINE, "the overlay is %s/" OVERLAY_LIBRARY, overlay_folder);

	Verdict cli = examine_client(
		"sigrok-cli", (const char *const[]){ "--driver=scanaplus:conn=sim", "--scan" },
		overlay_folder);
	Verdict gui = examine_client("pulseview", (const char *const[]){ "--version", NULL },
	                             overlay_folder);

	if (cli == FINE)
		examine_decoding();
	if (cli == ABSENT && gui == ABSENT)
		cli = report(BROKEN, "edgewise needs one of these two clients");
	examine_path(overlay_folder);
	return examine_devices(overlay_folder) != BROKEN && cli != BROKEN && gui != BROKEN;
}
