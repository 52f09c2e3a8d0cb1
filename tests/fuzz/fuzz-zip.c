/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A libFuzzer target for the formats that are ZIP files. Random bytes would seldom pass a checksum,
 * so the input is a list of members, which is packed here:
 *
 *     @@NAME\n CONTENT @@NAME\n CONTENT ...
 *
 * In CONTENT, "@*" and a byte n repeat the last two bytes 1024 n times. After a NAME that starts
 * with
 * "!", CONTENT is deflated data. The file must import without a crash, the same however it is
 * packed, and again when it is cut or one byte is changed. An input that starts with "PK" is
 * imported as it is.
 */
#include <stdlib.h>
#include <zlib.h>

#include "../unit/zip-writer.h"
#include "input/dsl/dsl-input.h"
#include "input/sal/sal-input.h"
#include "input/srzip/srzip-input.h"

enum { MOST_MEMBER_BYTES = 256 << 10, MOST_MEMBERS = 24 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static GString *expand(const char *at, const char *end)
{
	GString *content = g_string_new(NULL);

	for (; at < end; at++) {
		if (end - at < 3 || memcmp(at, "@*", 2) != 0 || content->len < 2) {
			g_string_append_c(content, *at);
			continue;
		}
		at += 2;

		size_t start = content->len - 2;
		size_t size = MIN(MOST_MEMBER_BYTES, content->len + (size_t)2048 * (uint8_t)*at);

		g_string_set_size(content, MAX(size, content->len));
		for (size_t done = 2; start + done < size; done *= 2)
			memcpy(content->str + start + done, content->str + start,
			       MIN(done, size - start - done));
	}
	return content;
}

/* It is stated to hold whatever zlib makes of it. */
static void add_deflated(ZipWriter *zip, const char *name, const GString *packed)
{
	g_autofree Bytef *content = g_malloc(MOST_MEMBER_BYTES);
	z_stream stream = { .next_in = (Bytef *)packed->str,
		            .avail_in = (uInt)packed->len,
		            .next_out = content,
		            .avail_out = MOST_MEMBER_BYTES };

	inflateInit2(&stream, -MAX_WBITS);
	inflate(&stream, Z_FINISH);
	zip_writer_add_packed(zip, name, packed, stream.total_out,
	                      (uint32_t)crc32(0, content, (uInt)stream.total_out));
	inflateEnd(&stream);
}

static ZipWriter *pack(ZipStyle style, const char *at, const char *end)
{
	ZipWriter *zip = zip_writer_new(style);

	for (const char *line_end; zip->count < MOST_MEMBERS && end - at > 2 &&
	                           (line_end = memchr(at + 2, '\n', (size_t)(end - at - 2)));) {
		g_autofree char *name = g_strndup(at + 2, (size_t)(line_end - at - 2));
		const char *next = memmem(line_end, (size_t)(end - line_end), "@@", 2);
		g_autoptr(GString) content = expand(line_end + 1, at = next ? next : end);

		if (*name == '!')
			add_deflated(zip, name + 1, content);
		else
			zip_writer_add(zip, name, content->str, content->len);
	}
	zip_writer_finish(zip);
	return zip;
}

static const InputFormat *chosen_format(void)
{
	const char *id = getenv("FUZZ_FORMAT");

	return !g_strcmp0(id, "sal")   ? &sal_input
	       : !g_strcmp0(id, "dsl") ? &dsl_input
	                               : &srzip_input;
}

/* The environment's FUZZ_FORMAT is srzip, sal or dsl. The input's length picks the options. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const options[] = { NULL, NULL, "skip=3:stop=90000:downsample=3",
		                               "signals=*a*:skip=70000", "threshold=0.5" };
	const char *text = (const char *)data;
	/* Small limits keep each run short. */
	ClientLimits limits = { .logic_channels = size % 2 ? 12 : 4096,
		                .sample_bytes = 1 << 20,
		                .keeps_samples = size % 2 };
	ImportSetup setup = { chosen_format(), options[size % G_N_ELEMENTS(options)], &limits, 0,
		              0 };

	if (size >= 2 && !memcmp(data, "PK", 2)) {
		setup.format->recognises(text, size);
		capture_free(capture_import(&setup, text, size));
		return 0;
	}

	g_autoptr(ZipWriter) deflated = pack((ZipStyle){ 4, size / 2 % 2 }, text, text + size);
	g_autoptr(ZipWriter) stored = pack((ZipStyle){ 0, false }, text, text + size);
	GString *file = deflated->bytes;
	g_autoptr(Capture) first = capture_import(&setup, file->str, file->len);
	g_autoptr(Capture) second = capture_import(&setup, stored->bytes->str, stored->bytes->len);
	uLong hash = crc32(0, data, (uInt)size);

	if (!first->error && !memmem(text, size, "!", 1) && !capture_equal(first, second))
		abort();
	if (hash % 2)
		((uint8_t *)file->str)[hash / 512 % file->len] ^= (uint8_t)(hash / 2);
	else
		g_string_truncate(file, hash / 2 % file->len);
	setup.format->recognises(file->str, file->len);
	capture_free(capture_import(&setup, file->str, file->len));
	return 0;
}
