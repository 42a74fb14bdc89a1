# SPDX-License-Identifier: MIT
# Copies the paths in PUFCASH_PATHS from the checkout to the default source folder.
PV = "0.2.1"

FILESEXTRAPATHS:prepend := "${PUFCASH_SOURCE}:"
SRC_URI = "${@' '.join('file://%s;subdir=${BP}' % path for path in d.getVar('PUFCASH_PATHS').split())}"
