#include "map/pawn/symbols.h"

void symbols_free(struct pawn_symbols *symbols) {
    array_free(&symbols->stack);
    table_free(&symbols->latest);
    array_free(&symbols->assigned);
}

struct pawn_symbol *symbols_find(const struct pawn_symbols *symbols, const struct pawn_token *name) {
    uint32_t index = name->kind == TOKEN_NAME ? table_get(&symbols->latest, token_key(name)) : TABLE_ABSENT;
    for (; index != TABLE_ABSENT; index = symbols->stack.items[index].hides) {
        struct pawn_symbol *symbol = &symbols->stack.items[index];
        if (symbol->frame == 0 || symbol->frame == symbols->frame)
            return symbol;
    }
    return NULL;
}

struct pawn_symbol *symbols_declare(struct pawn_symbols *symbols, const struct pawn_token *name,
                                    const struct pawn_value *value) {
    uint32_t hides = table_get(&symbols->latest, token_key(name));
    table_set(&symbols->latest, token_key(name), (uint32_t)symbols->stack.count);
    array_push(&symbols->stack,
               (struct pawn_symbol){name, *value, symbols->frame, hides, name->section,
                                    token_is_name(name - 2, "Float") && token_is_tag(name - 2),
                                    .era = symbols->era});
    return &symbols->stack.items[symbols->stack.count - 1];
}

void symbols_leave_scope(struct pawn_symbols *symbols, size_t count) {
    while (symbols->stack.count > count) {
        const struct pawn_symbol *symbol = &symbols->stack.items[--symbols->stack.count];
        if (symbol->hides == TABLE_ABSENT)
            table_remove(&symbols->latest, token_key(symbol->name));
        else
            table_set(&symbols->latest, token_key(symbol->name), symbol->hides);
    }
}

struct pawn_value symbols_read(const struct pawn_symbols *symbols, const struct pawn_symbol *symbol,
                               const struct pawn_token *name) {
    const struct pawn_source *source = symbols->source;
    struct pawn_value value = symbol->value;
    bool has_lapsed =
        (uint32_t)(name - source->tokens.items) >= source->section_ends.items[symbol->section] ||
        (symbol->is_shared && symbol->era != symbols->era);
    if (has_lapsed)
        value.count = 0;
    if (value.count == 0 && !*value.trouble)
        snprintf(value.trouble, sizeof value.trouble, "\"%.*s\" is not a number that is known at this line",
                 TOKEN_TEXT(name));
    return value;
}

void symbols_assign(struct pawn_symbols *symbols, struct pawn_symbol *symbol, const struct pawn_token *name,
                    const struct pawn_value *value) {
    symbol->value = *value;
    symbol->section = name->section;
    symbol->era = symbols->era;
    symbol->is_reassigned = true;
    array_push(&symbols->assigned, (uint32_t)(symbol - symbols->stack.items));
}

void symbol_forget(struct pawn_symbol *symbol) {
    symbol->value.count = 0;
    symbol->value.trouble[0] = 0;
}

void symbols_leave_branch(struct pawn_symbols *symbols, size_t count) {
    while (symbols->assigned.count > count) {
        uint32_t index = symbols->assigned.items[--symbols->assigned.count];
        if (index < symbols->stack.count)
            symbol_forget(&symbols->stack.items[index]);
    }
}
