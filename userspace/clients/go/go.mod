// SPDX-License-Identifier: MIT

module dev-objectid

go 1.19
