/* Parses floating-point numbers, in any locale. For integers, use g_ascii_string_to_signed. */
#pragma once

/* Parses a finite number at the start of `*text`, and advances `*text` past it. On failure, changes nothing. */
[[nodiscard]] bool hw_scan_number(const char **text, double *number);

/* Parses `text`, which must hold one finite number and nothing after it. On failure, changes nothing. */
[[nodiscard]] bool hw_parse_number(const char *text, double *number);

/* As hw_parse_number, but also accepts an infinity, such as "inf" or "-inf". */
[[nodiscard]] bool hw_parse_number_or_infinity(const char *text, double *number);
