/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/elf-file.h"

#include <glib.h>
#include <link.h>

/* The linker gives every program its own header under this name. */
extern const Elf64_Ehdr own_header __asm__("__ehdr_start");

typedef struct {
	const char *bytes;
	size_t size;
	Elf64_Ehdr header;
} Image;

static bool read_at(const Image *image, uint64_t offset, void *record, size_t size)
{
	if (offset > image->size || size > image->size - offset)
		return false;
	memcpy(record, image->bytes + offset, size);
	return true;
}

static bool read_segment(const Image *image, size_t index, Elf64_Phdr *segment)
{
	return read_at(image, image->header.e_phoff + index * sizeof(*segment), segment,
	               sizeof(*segment)) &&
	       segment->p_offset <= image->size &&
	       segment->p_filesz <= image->size - segment->p_offset;
}

static uint64_t offset_of_address(const Image *image, uint64_t address)
{
	Elf64_Phdr segment;

	for (size_t i = 0; i < image->header.e_phnum && read_segment(image, i, &segment); i++)
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
			return address - segment.p_vaddr + segment.p_offset;
	return image->size;
}

static void read_needs(const Image *image, uint64_t table, ElfFacts *facts)
{
	uint64_t strings = image->size;
	Elf64_Dyn entry;

	for (uint64_t at = table;
	     read_at(image, at, &entry, sizeof(entry)) && entry.d_tag != DT_NULL;
	     at += sizeof(entry))
		if (entry.d_tag == DT_STRTAB)
			strings = offset_of_address(image, entry.d_un.d_ptr);
	for (uint64_t at = table;
	     read_at(image, at, &entry, sizeof(entry)) && entry.d_tag != DT_NULL;
	     at += sizeof(entry)) {
		char name[sizeof(facts->sigrok_soname)] = "";

		if (entry.d_tag != DT_NEEDED ||
		    !read_at(image, strings + entry.d_un.d_val, name, sizeof(name) - 1))
			continue;
		if (g_str_has_prefix(name, "libsigrok.so"))
			g_strlcpy(facts->sigrok_soname, name, sizeof(name));
		facts->needs_sigrok_bindings |= g_str_has_prefix(name, "libsigrokcxx.so");
	}
}

ElfFacts elf_examine(const char *path)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
	Image image = { .bytes = file ? g_mapped_file_get_contents(file) : NULL,
		        .size = file ? g_mapped_file_get_length(file) : 0 };
	ElfFacts facts = { 0 };

	facts.is_elf = read_at(&image, 0, &image.header, sizeof(image.header)) &&
	               !memcmp(image.header.e_ident, ELFMAG, SELFMAG);
	facts.is_native = facts.is_elf && image.header.e_ident[EI_CLASS] == ELFCLASS64 &&
	                  image.header.e_machine == own_header.e_machine;
	for (size_t i = 0; facts.is_native && i < image.header.e_phnum; i++) {
		Elf64_Phdr segment;

		facts.is_native = read_segment(&image, i, &segment);
		facts.has_loader |= facts.is_native && segment.p_type == PT_INTERP;
		if (facts.is_native && segment.p_type == PT_DYNAMIC)
			read_needs(&image, segment.p_offset, &facts);
	}
	return facts;
}
