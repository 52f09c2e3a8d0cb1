/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Preloaded after the overlay, this makes libsigrokdecode pass for a version that we do not know.
 */
#include <libsigrokdecode/libsigrokdecode.h>

SRD_API const char *srd_package_version_string_get(void)
{
	return "0.6.0-git";
}
