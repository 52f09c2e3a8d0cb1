/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "zip-writer.h"

#include <zlib.h>

const ZipStyle zip_styles[ZIP_STYLE_COUNT] = {
	{ 6, false }, { 0, false }, { 1, true }, { 0, true }
};

ZipWriter *zip_writer_new(ZipStyle style)
{
	ZipWriter zip = { .style = style,
		          .bytes = g_string_new(NULL),
		          .directory = g_string_new(NULL) };

	return g_memdup2(&zip, sizeof(zip));
}

void zip_writer_free(ZipWriter *zip)
{
	g_string_free(zip->bytes, TRUE);
	if (zip->directory)
		g_string_free(zip->directory, TRUE);
	g_free(zip);
}

void append_number(GString *bytes, unsigned size, uint64_t value)
{
	g_string_append_len(bytes, (const char *)&value, size);
}

GString *deflate_with_zlib(const void *bytes, size_t size, int level, int strategy)
{
	z_stream stream = { .next_in = (Bytef *)bytes, .avail_in = (uInt)size };
	GString *packed = g_string_new(NULL);

	g_assert_cmpint(deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, strategy), ==,
	                Z_OK);
	g_string_set_size(packed, 2 * size + 64);
	stream.next_out = (Bytef *)packed->str;
	stream.avail_out = (uInt)packed->len;
	g_assert_cmpint(deflate(&stream, Z_FINISH), ==, Z_STREAM_END);
	g_string_truncate(packed, stream.total_out);
	deflateEnd(&stream);
	return packed;
}

static void append_sizes(GString *to, uint32_t crc, size_t packed_size, size_t size)
{
	append_number(to, 4, crc);
	append_number(to, 4, packed_size);
	append_number(to, 4, size);
}

static void append_kind(GString *to, ZipStyle style)
{
	append_number(to, 2, 20); /* the version that is needed */
	append_number(to, 2, style.has_descriptors ? 8 : 0);
	append_number(to, 2, style.level ? Z_DEFLATED : 0);
	append_number(to, 4, 0x00210000); /* 1980-01-01 */
}

void zip_writer_add_packed(ZipWriter *zip, const char *name, const GString *packed, size_t size,
                           uint32_t crc)
{
	size_t offset = zip->bytes->len;
	bool knows_sizes = !zip->style.has_descriptors;

	g_string_append(zip->bytes, "PK\3\4");
	append_kind(zip->bytes, zip->style);
	append_sizes(zip->bytes, knows_sizes * crc, knows_sizes * packed->len, knows_sizes * size);
	append_number(zip->bytes, 4, strlen(name)); /* and no extra fields */
	g_string_append(zip->bytes, name);
	zip->last_data = zip->bytes->len;
	g_string_append_len(zip->bytes, packed->str, (gssize)packed->len);
	if (!knows_sizes)
		append_sizes(g_string_append(zip->bytes, "PK\7\10"), crc, packed->len, size);

	g_string_append(zip->directory, "PK\1\2\24\3");
	append_kind(zip->directory, zip->style);
	append_sizes(zip->directory, crc, packed->len, size);
	append_number(zip->directory, 8, strlen(name)); /* and no extra fields, comment or disk */
	append_number(zip->directory, 6, 0);            /* attributes */
	append_number(zip->directory, 4, offset);
	g_string_append(zip->directory, name);
	zip->count++;
}

void zip_writer_add(ZipWriter *zip, const char *name, const void *bytes, size_t size)
{
	g_autoptr(GString) packed =
		zip->style.level
			? deflate_with_zlib(bytes, size, zip->style.level, Z_DEFAULT_STRATEGY)
			: g_string_new_len(bytes, (gssize)size);

	zip_writer_add_packed(zip, name, packed, size, (uint32_t)crc32(0, bytes, (uInt)size));
}

void zip_writer_add_text(ZipWriter *zip, const char *name, const char *text)
{
	zip_writer_add(zip, name, text, strlen(text));
}

void zip_writer_finish(ZipWriter *zip)
{
	g_autoptr(GString) directory = g_steal_pointer(&zip->directory);
	size_t offset = zip->bytes->len;

	g_string_append_len(zip->bytes, directory->str, (gssize)directory->len);
	append_number(g_string_append(zip->bytes, "PK\5\6"), 4, 0); /* disks */
	append_number(zip->bytes, 2, zip->count);
	append_number(zip->bytes, 2, zip->count);
	append_number(zip->bytes, 4, directory->len);
	append_number(zip->bytes, 6, offset); /* and no comment */
}

Capture *zip_writer_import(ZipWriter *zip, const InputFormat *format, const char *options,
                           size_t size)
{
	if (zip->directory)
		zip_writer_finish(zip);
	return capture_import(&(ImportSetup){ .format = format, .options = options },
	                      zip->bytes->str, MIN(size, zip->bytes->len));
}
