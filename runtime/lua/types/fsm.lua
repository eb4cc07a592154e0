---@meta weft.fsm
-- Mealy machines as plain tables of numbers and names. States and rows count from 1.

local fsm = {}

---@class fsm.TableFacts
---@field initial integer
---@field final? table<integer, boolean>
---@field bit_vectors? boolean a `-` in an output agrees with any character
---@field states? integer
---@field rows? integer

---A transition table: in any order, perhaps nondeterministic or partly unreachable.
---@class fsm.Table
local Table = {}

---@param states string[]
---@param facts fsm.TableFacts
---@return fsm.Table
function fsm.table(states, facts) end

---Each row's place is its offset in the text, from 0.
---@param text string
---@return fsm.Table? table
---@return any detail whether the graph marks its start; without a table, the cause
---@return integer offset of the error, from 0
---@return string id of the error
function fsm.read_dot(text) end

---@param source integer
---@param input string
---@param output string
---@param target integer
---@param place? integer any number, kept for messages
function Table:add(source, input, output, target, place) end

---@param row integer
---@return integer source
---@return string input
---@return string output
---@return integer target
---@return integer place
function Table:row(row) end

---@param state integer
---@return string
function Table:state(state) end

---@param kind "states"|"inputs"|"outputs"
---@return string[]
function Table:names(kind) end

---@return {states: integer, rows: integer, initial: integer, final: table<integer, boolean>, bit_vectors: boolean}
function Table:facts() end

---The reachable part; else nil, and two rows that disagree on a state and input. No rows can be added afterwards.
---@return fsm.Machine?
---@return integer
---@return integer
function Table:machine() end

---A shortest word whose last input has different outputs in the two states, or is defined in one only.
---@param a integer
---@param b integer
---@return string[]?
function Table:separate(a, b) end

---@class fsm.Machine
local Machine = {}

---@class fsm.MachineFacts
---@field states integer
---@field minimal_states integer
---@field inputs integer
---@field transitions integer
---@field complete boolean every state has every input
---@field dont_cares boolean some output has an unspecified bit
---@field paths? number how many runs end in a state without transitions, if there is no cycle
---@field path_steps? number their steps in all

---@return fsm.MachineFacts
function Machine:facts() end

---For each reachable state, the one that stands for all states equivalent to it.
---@return table<integer, integer>
function Machine:representatives() end

---The reachable rows, less those that repeat another.
---@return integer[]
function Machine:rows() end

---How many pairs of representatives no word tells apart, and the first `limit`; nil if that takes too long to find.
---@param limit integer
---@return integer?
---@return integer[][]
function Machine:inseparable(limit) end

---The rows that the inputs take from the initial state, as far as they are defined.
---@param inputs string[]
---@return integer[]
function Machine:follow(inputs) end

---@class fsm.Tally
---@field killed integer
---@field survived integer
---@field equivalent integer
---@field sampled boolean

---Takes the rows of its array part through copies of their states; the last has a wrong output, target or copy.
---@class fsm.Mutant
---@field [integer] integer
---@field target? integer
---@field copy? integer
---@field witness string[] a test that kills it

---@param tests integer[] rows, with 0 after each test
---@param options {sample: integer, extra_states: integer, survivors: integer, seed: integer}
---@return table<"output"|"target"|"extra_state", fsm.Tally>
---@return fsm.Mutant[] survivors
function Machine:score(tests, options) end

---@class fsm.PlanOptions
---@field extra_states? integer
---@field counting_limit? integer the most inputs plus resets that state counting may take
---@field seed? integer
---@field to_final? boolean tests run on to a final state
---@field keep? integer[] tests that the suite must hold: rows, with 0 after each test
---@field progress? fun(done: number)

---@param method string hsi, shortest, w, wp or tour
---@param options fsm.PlanOptions
---@return fsm.Plan?
---@return string cause
function Machine:plan(method, options) end

---@class fsm.Plan
local Plan = {}

---`fallback` says why shortest gave way to hsi: "inseparable", "too large" or "longer".
---@return {method: string, fallback: string?, complete: boolean, counting: boolean, estimate: number}
function Plan:facts() end

---Iterates over each test's rows and, if it is the first to hold a kept test, the index of that one's 0 in `keep`.
---@return fun(): integer[]?, integer?
function Plan:tests() end

---Iterates over chunks of text, with the tests and steps so far.
---A line is pieces[1], the test's number, pieces[2], its inputs, pieces[3], its outputs and pieces[4].
---@param pieces string[]
---@param inputs string[] how to spell each of the table's inputs
---@param outputs string[]
---@param wanted? fun(steps: integer): boolean
---@return fun(): string?, integer, integer
function Plan:lines(pieces, inputs, outputs, wanted) end

return fsm
