#include "shader/expression.h"

#include "core/number.h"

#include <math.h>
#include <string.h>

/* A color's channel is clamped to this before its logarithm is taken. */
constexpr double MIN_TRANSMITTANCE = 0.004;
constexpr int MAX_OPERAND_COUNT = 200;

typedef struct {
    HwSymbolContext *context;
    const HwSection *layer;
    const char *cursor;
    bool is_skipping; /* in an operand that && or || does not need, whose symbols do not count as read */
    GError **error;
    int operand_count;
} Parser;

static double add(double a, double b) {
    return a + b;
}

static double subtract(double a, double b) {
    return a - b;
}

static double multiply(double a, double b) {
    return a * b;
}

static double divide(double a, double b) {
    return a / b;
}

static double is_greater(double a, double b) {
    return a > b;
}

static double is_less(double a, double b) {
    return a < b;
}

static double convert_to_absorbance(double color) {
    return -log(fmax(color, MIN_TRANSMITTANCE));
}

typedef struct {
    const char *token;
    int precedence;
    double (*apply)(double, double); /* null for the logical operators */
} Operator;

static const Operator OPERATORS[] = {{"||", 1},     {"&&", 2},          {">", 3, is_greater}, {"<", 3, is_less},
                                     {"+", 4, add}, {"-", 4, subtract}, {"*", 5, multiply},   {"/", 5, divide}};

static const struct {
    const char *name;
    double (*unary)(double);
    double (*binary)(double, double);
} FUNCTIONS[] = {{"abs", fabs},          {"floor", floor},       {"ceil", ceil},
                 {"round", round},       {"sqrt", sqrt},         {"exp", exp},
                 {"sin", sin},           {"cos", cos},           {"absorbance", convert_to_absorbance},
                 {"min", nullptr, fmin}, {"max", nullptr, fmax}, {"pow", nullptr, pow}};

bool hw_is_constant_true(const HwConstant *constant) {
    for (int i = 0; i < constant->count; i++)
        if (constant->numbers[i] != 0)
            return true;
    return constant->array_element_size > 0;
}

static void combine(HwConstant *left, const HwConstant *right, double (*apply)(double, double)) {
    HwConstant result = left->count >= right->count ? *left : *right;
    for (int i = 0; i < result.count; i++)
        result.numbers[i] = apply(left->numbers[i % left->count], right->numbers[i % right->count]);
    *left = result;
}

static bool starts_with(Parser *parser, const char *token) {
    parser->cursor += strspn(parser->cursor, " ");
    return g_str_has_prefix(parser->cursor, token) && !g_str_has_prefix(parser->cursor, "//");
}

static bool accept_token(Parser *parser, const char *token) {
    bool found = starts_with(parser, token);
    parser->cursor += found ? strlen(token) : 0;
    return found;
}

static bool expect_token(Parser *parser, const char *token) {
    return accept_token(parser, token) ||
           hw_fail(parser->error, HW_ERROR_INTERNAL, "expected '%s' at '%s'", token, parser->cursor);
}

/* Reads an identifier, which may also contain `extra_characters`. Free with g_free. */
static char *read_word(Parser *parser, const char *extra_characters) {
    const char *start = parser->cursor += strspn(parser->cursor, " ");
    while (g_ascii_isalnum(*parser->cursor) || (*parser->cursor && strchr(extra_characters, *parser->cursor)))
        parser->cursor++;
    return g_strndup(start, parser->cursor - start);
}

/* `Scope.key`, `Scope.key == choice` or `Scope.key != choice`, after its scope. */
static bool parse_symbol(Parser *parser, const char *scope, HwConstant *result) {
    if (!expect_token(parser, "."))
        return false;
    g_autofree char *key = read_word(parser, "_");
    bool is_inequality = accept_token(parser, "!=");
    g_autofree char *choice = is_inequality || accept_token(parser, "==") ? read_word(parser, "_-:") : nullptr;
    *result = hw_create_scalar(0);
    if (parser->is_skipping)
        return true;
    if (!hw_evaluate_symbol(parser->context, (HwSymbol){scope, key, parser->layer}, choice, result, parser->error))
        return false;
    if (is_inequality)
        *result = hw_create_scalar(!hw_is_constant_true(result));
    return true;
}

// NOLINTBEGIN(misc-no-recursion): bounded by MAX_OPERAND_COUNT

static bool parse_expression(Parser *parser, int min_precedence, HwConstant *result);

static bool parse_call(Parser *parser, const char *name, HwConstant *result) {
    for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
        if (!g_str_equal(name, FUNCTIONS[i].name))
            continue;
        HwConstant second;
        if (!parse_expression(parser, 0, result) ||
            (FUNCTIONS[i].binary && !(expect_token(parser, ",") && parse_expression(parser, 0, &second))))
            return false;
        if (FUNCTIONS[i].binary)
            combine(result, &second, FUNCTIONS[i].binary);
        for (int j = 0; FUNCTIONS[i].unary && j < result->count; j++)
            result->numbers[j] = FUNCTIONS[i].unary(result->numbers[j]);
        return expect_token(parser, ")");
    }
    return hw_fail(parser->error, HW_ERROR_INTERNAL, "the function '%s' cannot be evaluated on the host", name);
}

static bool parse_operand(Parser *parser, HwConstant *result) {
    if (++parser->operand_count > MAX_OPERAND_COUNT)
        return hw_fail(parser->error, HW_ERROR_INTERNAL, "an expression can have at most %d operands",
                       MAX_OPERAND_COUNT);
    if (accept_token(parser, "("))
        return parse_expression(parser, 0, result) && expect_token(parser, ")");
    bool is_not = accept_token(parser, "!");
    if (is_not || accept_token(parser, "-")) {
        if (!parse_operand(parser, result))
            return false;
        HwConstant minus_one = hw_create_scalar(-1);
        if (is_not)
            *result = hw_create_scalar(!hw_is_constant_true(result));
        else
            combine(result, &minus_one, multiply);
        return true;
    }
    double number;
    if (g_ascii_isdigit(*parser->cursor) && hw_scan_number(&parser->cursor, &number)) {
        *result = hw_create_scalar(number);
        return true;
    }
    g_autofree char *name = read_word(parser, "_");
    return accept_token(parser, "(") ? parse_call(parser, name, result) : parse_symbol(parser, name, result);
}

static const Operator *accept_operator(Parser *parser, int min_precedence) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++)
        if (OPERATORS[i].precedence >= min_precedence && accept_token(parser, OPERATORS[i].token))
            return &OPERATORS[i];
    return nullptr;
}

/* Precedence climbing. */
static bool parse_expression(Parser *parser, int min_precedence, HwConstant *result) {
    if (!parse_operand(parser, result))
        return false;
    for (const Operator *operation; (operation = accept_operator(parser, min_precedence));) {
        bool was_skipping = parser->is_skipping;
        bool short_circuits = !operation->apply && hw_is_constant_true(result) == g_str_equal(operation->token, "||");
        parser->is_skipping |= short_circuits;
        HwConstant right;
        if (!parse_expression(parser, operation->precedence + 1, &right))
            return false;
        parser->is_skipping = was_skipping;
        if (operation->apply)
            combine(result, &right, operation->apply);
        else
            *result = hw_create_scalar(hw_is_constant_true(short_circuits ? result : &right));
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

bool hw_evaluate_expression(HwSymbolContext *context, const char **text, const HwSection *layer, HwConstant *result,
                            GError **error) {
    Parser parser = {context, layer, *text, .error = error};
    bool is_valid = parse_expression(&parser, 0, result);
    *text = parser.cursor;
    return is_valid;
}
