/* What the parts of require("weft.fsm") share. Lua counts states and rows from 1, C from 0.
 * Each userdata keeps the one that it borrows from alive, as its user value. */
#pragma once

#include "algorithms/fsm/reduction.h"
#include "script/support.h"

#define WEFT_FSM_TABLE "weft.fsm.Table"
#define WEFT_FSM_MACHINE "weft.fsm.Machine"

typedef struct {
  WeftTable table;
  bool frozen; /* a machine borrows it */
} WeftTableBox;

typedef struct {
  const WeftTable *table;
  WeftMachine *machine;
  WeftReduction *reduction;
} WeftMachineBox;

/* The value at `index`, which must lie in 1 to `count`, less one. */
uint32_t weft_fsm_check_index(lua_State *L, int index, size_t count);
lua_Integer weft_fsm_integer_field(lua_State *L, int index, const char *name, lua_Integer most);
void weft_fsm_push_name(lua_State *L, const WeftNames *names, uint32_t name);
void weft_fsm_add_names(lua_State *L, int index, WeftNames *names);

/* Reads tests, given as one array of rows in which 0 ends each, into a list of words. */
void weft_fsm_check_words(lua_State *L, int index, const WeftMachineBox *box, WeftNumbers *words);

int weft_fsm_table_machine(lua_State *L);
int weft_fsm_table_separate(lua_State *L);
int weft_fsm_machine_plan(lua_State *L);
void weft_fsm_define_machine(lua_State *L);
void weft_fsm_define_plan(lua_State *L);
