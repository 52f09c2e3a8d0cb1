/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The ways in which a member is unpacked, against what zlib and ISA-L have packed. */
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include "input/zip/deflate-tokens.h"
#include "input/zip/quiet-member.h"
#include "input/zip/sample-stream.h"
#include "zip-case.h"

typedef struct {
	SeekableFile file;
	Archive *archive;
	const Member *member;
} Opened;

static void open_packed(Opened *opened, const GString *packed, const GString *content,
                        uint32_t crc_error)
{
	g_autoptr(ZipWriter) zip = zip_writer_new(PLAIN_ZIP);

	zip_writer_add_packed(zip, "member", packed, content->len,
	                      (uint32_t)crc32(0, (Bytef *)content->str, (uInt)content->len) ^
	                              crc_error);
	zip_writer_finish(zip);
	opened->file = NO_SEEKABLE_FILE;
	g_assert_true(seekable_file_append(&opened->file, zip->bytes->str, zip->bytes->len, NULL));
	opened->archive = archive_open(&opened->file, "a test", NULL);
	opened->member = archive_member(opened->archive, 0);
}

static void close_opened(Opened *opened)
{
	archive_free(opened->archive);
	seekable_file_clear(&opened->file);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Opened, close_opened)

static GString *deflate_with_isal(const GString *content)
{
	g_autofree struct isal_zstream *stream = g_new(struct isal_zstream, 1);
	g_autofree uint8_t *level_buffer = g_malloc(ISAL_DEF_LVL1_DEFAULT);
	GString *packed = g_string_set_size(g_string_new(NULL), 2 * content->len + 1024);

	isal_deflate_stateless_init(stream);
	stream->level = stream->end_of_stream = 1;
	stream->level_buf = level_buffer;
	stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
	stream->next_in = (uint8_t *)content->str;
	stream->avail_in = (uint32_t)content->len;
	stream->next_out = (uint8_t *)packed->str;
	stream->avail_out = (uint32_t)packed->len;
	g_assert_cmpint(isal_deflate_stateless(stream), ==, COMP_OK);
	return g_string_truncate(packed, stream->total_out);
}

/* Long idle stretches, and between them bursts that often come again, so that matches reach back.
 */
static GString *quiet_content(size_t unit, size_t size)
{
	GString *content = g_string_new(NULL);

	for (int run = 0; content->len < size; run++) {
		int length = run % 5 ? 50 * g_random_int_range(1, 4)
		                     : g_random_int_range(1, g_random_boolean() ? 40000 : 1500000) /
		                               (int)unit;
		int value = g_random_int_range(0, 3);

		for (size_t i = 0; i < (size_t)length * unit; i++)
			g_string_append_c(content, (char)(value * (int)(1 + i % unit)));
	}
	return g_string_truncate(content, size);
}

static GString *unfold(const FoldedBytes *folded)
{
	GString *bytes = g_string_new(NULL);
	const char *kept = (const char *)folded->bytes;
	size_t at = 0;

	for (guint i = 0; i < folded->folds->len; i++) {
		Fold fold = g_array_index(folded->folds, Fold, i);

		g_string_append_len(bytes, kept + at, (gssize)(fold.at - at));
		at = fold.at;
		while (fold.count--)
			g_string_append_len(bytes, kept + at, (gssize)folded->unit);
	}
	return g_string_append_len(bytes, kept + at, (gssize)(folded->size - at));
}

static void test_tokens_spell_the_content(void)
{
	static const int strategies[] = { Z_DEFAULT_STRATEGY, Z_FIXED, Z_RLE, Z_HUFFMAN_ONLY };
	g_autoptr(GString) content = g_string_new(NULL);

	/* Matches of every length and distance. */
	while (content->len < 300000) {
		size_t distance = 1 + (size_t)g_random_int_range(0, 1 << g_random_int_range(1, 16));

		g_string_append_c(content, (char)g_random_int());
		for (int left = g_random_int_range(0, 300); left && distance <= content->len;
		     left--)
			g_string_append_c(content, content->str[content->len - distance]);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(strategies); i++) {
		g_autoptr(GString) packed =
			deflate_with_zlib(content->str, content->len, 6, strategies[i]);
		g_autoptr(GString) spelled = g_string_new(NULL);
		size_t size = packed->len;
		DeflateTokens tokens = { .bytes = (uint8_t *)g_string_set_size(
							  packed, size + DEFLATE_SLACK_BYTES)
			                                  ->str,
			                 .bit_count = 8 * size };

		for (DeflateToken token; deflate_next_token(&tokens, &token);)
			for (uint64_t left = (1 + deflate_skip_copies(&tokens)) *
			                     (token.distance ? token.value : 1);
			     left; left--)
				g_string_append_c(
					spelled,
					token.distance ? spelled->str[spelled->len - token.distance]
						       : (char)token.value);
		g_assert_true(g_string_equal(spelled, content));
	}
}

static void test_quiet_members(void)
{
	for (size_t i = 0; i < 12; i++) {
		size_t unit = 1 + i / 2;
		bool is_isal = i % 2 && unit < 3;
		g_autoptr(GString) content =
			quiet_content(unit, (size_t)g_random_int_range(2 << 20, 3 << 20));
		g_autoptr(GString) packed =
			is_isal ? deflate_with_isal(content)
				: deflate_with_zlib(content->str, content->len, 4 + (int)i % 6, 0);

		/* ISA-L packs less tightly on some CPUs, and the member is then no quiet one. */
		if (is_isal && packed->len > content->len / 400)
			continue;

		FoldedBytes *folded = folded_bytes_new(unit);
		g_auto(Opened) sound;
		g_auto(Opened) spoilt;

		open_packed(&sound, packed, content, 0);
		open_packed(&spoilt, packed, content, 1);
		g_assert_false(
			quiet_member_unpack(spoilt.archive, spoilt.member, SIZE_MAX, folded));
		g_assert_true(quiet_member_unpack(sound.archive, sound.member, SIZE_MAX, folded));
		g_assert_cmpuint(folded->size, <, content->len / 10);

		g_autoptr(GString) unfolded = unfold(folded);

		g_assert_true(g_string_equal(unfolded, content));
		folded_bytes_unref(folded);
	}
}

/* With so many queues, each piece is far smaller than the member. */
static size_t read_in_small_pieces(const Opened *opened, char *bytes, size_t size, GError **error)
{
	g_autoptr(GPtrArray) series = g_ptr_array_new();
	g_autoptr(Unpacker) unpacker = unpacker_new(opened->archive, 5000);

	g_ptr_array_add(series, (void *)opened->member);

	SampleStream *stream = sample_stream_new(unpacker, series, 3, (Span){ 0, UINT64_MAX });
	size_t count = sample_stream_read(stream, bytes, size / 3 + 1);

	sample_stream_check(stream, error);
	sample_stream_free(stream);
	return 3 * count;
}

static void test_member_larger_than_a_piece(void)
{
	enum { SIZE = 300000 };
	g_autoptr(GString) content = g_string_new(NULL);
	g_autofree char *bytes = g_malloc(SIZE);
	g_autoptr(GError) error = NULL;
	g_auto(Opened) sound;
	g_auto(Opened) spoilt;

	while (content->len < SIZE)
		g_string_append_c(content, (char)g_random_int_range(0, 4));

	g_autoptr(GString) packed = deflate_with_isal(content);

	open_packed(&sound, packed, content, 0);
	open_packed(&spoilt, packed, content, 1);
	g_assert_cmpuint(read_in_small_pieces(&sound, bytes, SIZE, &error), ==, SIZE);
	g_assert_no_error(error);
	g_assert_cmpmem(bytes, SIZE, content->str, SIZE);
	g_assert_cmpuint(read_in_small_pieces(&spoilt, bytes, SIZE, &error), ==, 0);
	assert_contains(error->message, "checksum is wrong");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_random_set_seed(1);
	g_test_add_func("/unpacking/tokens", test_tokens_spell_the_content);
	g_test_add_func("/unpacking/quiet-members", test_quiet_members);
	g_test_add_func("/unpacking/member-larger-than-a-piece", test_member_larger_than_a_piece);
	return g_test_run();
}
