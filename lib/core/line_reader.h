/* Splits text into lines, in place. Accepts LF, CRLF and CR line endings, and skips a UTF-8 byte order mark. */
#pragma once

#include <string.h>

typedef struct {
    char *remaining_text;
    int line_number; /* of the last line that was read, from 1 */
} HwLineReader;

static inline HwLineReader hw_start_line_reader(char *text) {
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    size_t mark_length = strlen(BYTE_ORDER_MARK);
    return (HwLineReader){strncmp(text, BYTE_ORDER_MARK, mark_length) == 0 ? text + mark_length : text};
}

/* Returns the next line without its ending, or null at the end of the text. */
static inline char *hw_read_line(HwLineReader *reader) {
    char *line = reader->remaining_text, *end = line + strcspn(line, "\r\n");
    if (!*line)
        return nullptr;
    reader->remaining_text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    reader->line_number++;
    *end = '\0';
    return line;
}
