/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Preloaded after the overlay, this makes libsigrokdecode pass for the version in
 * PRETENDED_VERSION, or else for one that we do not know.
 */
#include <libsigrokdecode/libsigrokdecode.h>
#include <stdlib.h>

SRD_API const char *srd_package_version_string_get(void)
{
	const char *version = getenv("PRETENDED_VERSION");

	return version ? version : "0.6.0-git";
}
