/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/decoding/decode-library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"

#define DECODE_SONAME "libsigrokdecode.so.4"

/* A plug-in of the client may have loaded the library for itself, where RTLD_NEXT does not look. */
static void *find_symbol(const char *name)
{
	void *symbol = dlsym(RTLD_NEXT, name);
	void *library = symbol ? NULL : dlopen(DECODE_SONAME, RTLD_LAZY | RTLD_NOLOAD);

	return library ? dlsym(library, name) : symbol;
}

AnyFunction *real_decode_function(const char *name, AnyFunction *_Atomic *cache)
{
	AnyFunction *function = atomic_load_explicit(cache, memory_order_relaxed);

	if (function)
		return function;

	void *symbol = find_symbol(name);

	if (!symbol) {
		fprintf(stderr, "edgewise: this program has no libsigrokdecode with %s\n", name);
		_Exit(EXIT_FAILURE);
	}
	memcpy(&function, &symbol, sizeof(function));
	atomic_store_explicit(cache, function, memory_order_relaxed);
	return function;
}

static char *module_path(void)
{
	Dl_info overlay = { .dli_fname = "" };

	dladdr(DECODE_MODULE, &overlay);

	g_autofree char *folder = g_path_get_dirname(overlay.dli_fname);

	return g_build_filename(folder, DECODE_MODULE, NULL);
}

/* A release that was built inside any git tree adds "-git-HASH" to its version. */
static bool is_known_version(const char *version)
{
	return g_str_equal(version, DECODE_KNOWN_VERSION) ||
	       g_str_has_prefix(version, DECODE_KNOWN_VERSION "-");
}

/* Later versions keep the soname but change the structures, and add srd_session_send_eof(). */
bool decode_library_has_our_layouts(void)
{
	const char *version = REAL_DECODE(srd_package_version_string_get)();

	if (is_known_version(SRD_PACKAGE_VERSION_STRING))
		return is_known_version(version) && !find_symbol("srd_session_send_eof");
	return g_str_equal(version, SRD_PACKAGE_VERSION_STRING);
}

/* `edgewise --doctor` looks for the words "decoding with". */
static void *load_engine(G_GNUC_UNUSED void *unused)
{
	const char *version = REAL_DECODE(srd_package_version_string_get)();

	if (!is_known_version(version) || !decode_library_has_our_layouts()) {
		log_info("decoding with libsigrokdecode's own search, which tests every sample: "
		         "ours needs version " DECODE_KNOWN_VERSION
		         ", but this is %s, and edgewise "
		         "was built with " SRD_PACKAGE_VERSION_STRING,
		         version);
		return NULL;
	}

	g_autofree char *path = module_path();
	void *module = dlopen(path, RTLD_NOW);
	void *engine = module ? dlsym(module, DECODE_ENGINE_SYMBOL) : NULL;

	if (engine)
		log_info("decoding with edgewise's search, in libsigrokdecode %s", version);
	else
		log_notice("decoding with libsigrokdecode's own search, which tests every sample: "
		           "ours cannot be loaded (%s)",
		           dlerror());
	return engine;
}

const DecodeEngine *decode_engine_load(void)
{
	static GOnce once = G_ONCE_INIT;

	return g_once(&once, load_engine, NULL);
}
