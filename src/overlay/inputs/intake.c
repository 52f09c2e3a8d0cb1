/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/inputs/intake.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "base/progress.h"
#include "input/source/prefetch.h"
#include "overlay/clients/client.h"
#include "overlay/inputs/client-file.h"
#include "overlay/library/failure.h"

/* A live source gets this long to show its layout; then what it has shown must do. */
enum { PATIENCE_US = 2 * G_USEC_PER_SEC };

/* What follows the channels is held until the client is ready, so it should be little. */
enum { HEAD_STEP_BYTES = 64 << 10 };

struct Intake {
	Import *import;
	const InputFormat *format;
	ClientFile *file; /* or NULL */
	uint64_t sends, bytes_sent;
	uint64_t bytes_read; /* by the import; ahead of the client where we have read ahead */
	bool file_has_ended;
	Progress progress;
};

Intake *intake_new(Import *import, const InputFormat *format)
{
	Intake intake = { .import = import,
		          .format = format,
		          .progress = progress_begin(client_profile()->does_one_job &&
		                                     log_shows_notices()) };

	return g_memdup2(&intake, sizeof(intake));
}

void intake_free(Intake *intake)
{
	if (!intake)
		return;
	client_file_free(intake->file);
	g_free(intake);
}

static void show_progress(Intake *intake)
{
	if (!progress_is_due(&intake->progress))
		return;
	if (intake->file && intake->file->is_regular)
		progress_show("imported %.0f MB of %.0f MB", (double)intake->bytes_read / 1e6,
		              (double)intake->file->size / 1e6);
	else
		progress_show("imported %.0f MB", (double)intake->bytes_read / 1e6);
}

static bool pass_on(Intake *intake, const char *bytes, size_t size, GError **error)
{
	intake->bytes_read += size;
	show_progress(intake);
	return import_read(intake->import, bytes, size, error);
}

/* If the output has failed, the rest is of no use. */
static bool wants_more(const Intake *intake)
{
	return !intake->file_has_ended && import_wants_more(intake->import) &&
	       !failure_is_pending();
}

static bool read_file_once(Intake *intake, GString *room, GError **error)
{
	ReadStatus status = client_file_read(intake->file, g_string_truncate(room, 0), error);

	intake->file_has_ended = status == FILE_ENDED || status == FILE_FAILED;
	return status != FILE_FAILED &&
	       (!room->len || pass_on(intake, room->str, room->len, error));
}

/* Ctrl-C comes between two reads, and what a pipe holds by then has arrived too. */
static bool read_once_or_leave(Intake *intake, GString *room, GError **error)
{
	if (!read_file_once(intake, room, error))
		return false;
	/* The same Ctrl-C may have ended a pipe's writer in mid-line, which is no true end. */
	if (!interrupt_is_requested() || (intake->file_has_ended && intake->file->is_regular))
		return true;

	bool is_fine =
		!client_file_waiting_bytes(intake->file) || read_file_once(intake, room, error);

	import_break_off(intake->import);
	return is_fine;
}

static bool read_until_channels(Intake *intake, GError **error)
{
	g_autoptr(GString) room = g_string_new(NULL);
	gint64 deadline = g_get_monotonic_time() + PATIENCE_US;

	while (!import_has_channels(intake->import)) {
		if (!wants_more(intake))
			return import_settle(intake->import, true, error);
		if (!read_once_or_leave(intake, room, error))
			return false;
		if (!intake->file->is_regular && g_get_monotonic_time() > deadline &&
		    !import_gains_by_waiting(intake->import) &&
		    !import_settle(intake->import, false, error))
			return false;
	}
	return true;
}

static bool read_first_chunk(Intake *intake, const GString *chunk, GError **error)
{
	ClientFile *file = intake->file;

	if (!file->is_regular)
		return pass_on(intake, chunk->str, chunk->len, error);
	while (intake->bytes_read < chunk->len && !import_has_channels(intake->import))
		if (!pass_on(intake, chunk->str + intake->bytes_read,
		             MIN(HEAD_STEP_BYTES, chunk->len - intake->bytes_read), error))
			return false;
	file->offset -= chunk->len - intake->bytes_read;
	return true;
}

static ClientFile *find_file(const GString *first_chunk)
{
	const InputTakeover *takeover = client_profile()->input_takeover;

	return takeover ? takeover->take_file(first_chunk) : client_file_find(first_chunk);
}

static bool take_first_chunk(Intake *intake, const GString *chunk, GError **error)
{
	bool needs_file = intake->format->need == READS_FILE;
	ClientFile *file = intake->file =
		needs_file || client_profile()->wants_channels_early ? find_file(chunk) : NULL;

	if (!file)
		return pass_on(intake, chunk->str, chunk->len, error);
	interrupt_watch();
	if (file->is_regular)
		import_cancel_on_interrupt(intake->import);
	if (needs_file && file->is_regular && file->offset == chunk->len)
		return import_read_file(intake->import, file->fd, file->path, error);
	if (file->is_taken_over)
		return read_first_chunk(intake, chunk, error) && read_until_channels(intake, error);
	return pass_on(intake, chunk->str, chunk->len, error) && read_until_channels(intake, error);
}

bool intake_send(Intake *intake, const GString *chunk, GError **error)
{
	size_t known = intake->sends ? MIN(chunk->len, intake->bytes_read - intake->bytes_sent) : 0;

	intake->bytes_sent += chunk->len;
	if (!intake->sends++)
		return take_first_chunk(intake, chunk, error);
	return pass_on(intake, chunk->str + known, chunk->len - known, error);
}

uint64_t intake_sends(const Intake *intake)
{
	return intake->sends;
}

bool intake_settle(Intake *intake, GError **error)
{
	if (!intake->sends)
		intake->file = find_file(&(GString){ 0 });
	return import_settle(intake->import, true, error);
}

static bool take_prefetched(void *intake, const char *bytes, size_t size, GError **error)
{
	return pass_on(intake, bytes, size, error) && wants_more(intake) &&
	       !interrupt_is_requested();
}

static bool read_rest(Intake *intake, GError **error)
{
	g_autoptr(GString) room = g_string_new(NULL);
	ClientFile *file = intake->file;

	if (file->is_regular && wants_more(intake) && file->offset < file->size)
		prefetch_file(file->fd, &file->offset, (ByteSink){ take_prefetched, intake },
		              error);
	while (!*error && wants_more(intake))
		read_once_or_leave(intake, room, error);
	return !*error;
}

bool intake_finish(Intake *intake, GError **error)
{
	g_autoptr(GError) read_error = NULL;
	bool is_ours = intake->file && intake->file->is_taken_over;

	if (is_ours)
		read_rest(intake, &read_error);
	else if (intake->file && import_wants_more(intake->import))
		client_file_check_end(intake->file, intake->bytes_read, &read_error);
	if (read_error || failure_is_pending())
		import_break_off(intake->import);

	bool is_fine = import_end(intake->import, read_error ? NULL : error) && !read_error;

	progress_clear();
	if (read_error)
		g_propagate_error(error, g_steal_pointer(&read_error));
	else if (is_fine && interrupt_is_requested())
		log_notice(
			"the import was interrupted, so its samples may end before the input does");
	return is_fine;
}

const char *intake_file_name(const Intake *intake)
{
	return intake->file ? intake->file->name : NULL;
}
