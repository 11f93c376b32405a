% The global constraints that Seatwise takes whole. A predicate with no body reaches the FlatZinc as it is, and
% models/readers/flatzinc gives it its meaning. One with a body only passes on what FlatZinc would lose: the shape of a
% matrix, the first index of an array, or whether a task occurs.
%
% Each `fzn_` predicate here replaces the file of that name in MiniZinc's standard library.

% All different

predicate fzn_all_different_int(array[int] of var int: x);
predicate fzn_all_different_int_reif(array[int] of var int: x, var bool: b);
predicate fzn_alldifferent_except(array[int] of var int: x, set of int: exempt);
predicate fzn_alldifferent_except_reif(array[int] of var int: x, set of int: exempt, var bool: b);
predicate fzn_alldifferent_except_0(array[int] of var int: x) = fzn_alldifferent_except(x, {0});
predicate fzn_alldifferent_except_0_reif(array[int] of var int: x, var bool: b) =
    fzn_alldifferent_except_reif(x, {0}, b);

% Counting

predicate fzn_count_eq(array[int] of var int: x, var int: y, var int: c);
predicate fzn_count_eq_reif(array[int] of var int: x, var int: y, var int: c, var bool: b);
predicate fzn_count_neq(array[int] of var int: x, var int: y, var int: c);
predicate fzn_count_neq_reif(array[int] of var int: x, var int: y, var int: c, var bool: b);
predicate fzn_count_leq(array[int] of var int: x, var int: y, var int: c);
predicate fzn_count_leq_reif(array[int] of var int: x, var int: y, var int: c, var bool: b);
predicate fzn_count_lt(array[int] of var int: x, var int: y, var int: c);
predicate fzn_count_lt_reif(array[int] of var int: x, var int: y, var int: c, var bool: b);
predicate fzn_count_geq(array[int] of var int: x, var int: y, var int: c);
predicate fzn_count_geq_reif(array[int] of var int: x, var int: y, var int: c, var bool: b);
predicate fzn_count_gt(array[int] of var int: x, var int: y, var int: c);
predicate fzn_count_gt_reif(array[int] of var int: x, var int: y, var int: c, var bool: b);
predicate fzn_among(var int: n, array[int] of var int: x, set of int: values);
predicate fzn_among_reif(var int: n, array[int] of var int: x, set of int: values, var bool: b);
predicate fzn_nvalue(var int: n, array[int] of var int: x);
predicate fzn_nvalue_reif(var int: n, array[int] of var int: x, var bool: b);
predicate fzn_global_cardinality_low_up(
    array[int] of var int: x, array[int] of int: cover, array[int] of int: least, array[int] of int: most);
predicate fzn_global_cardinality_low_up_reif(
    array[int] of var int: x, array[int] of int: cover, array[int] of int: least, array[int] of int: most, var bool: b);

% Order

predicate fzn_increasing_int(array[int] of var int: x);
predicate fzn_increasing_int_reif(array[int] of var int: x, var bool: b);
predicate fzn_increasing_bool(array[int] of var bool: x);
predicate fzn_increasing_bool_reif(array[int] of var bool: x, var bool: b);
predicate fzn_strictly_increasing_int(array[int] of var int: x);
predicate fzn_strictly_increasing_int_reif(array[int] of var int: x, var bool: b);
predicate fzn_decreasing_int(array[int] of var int: x) = fzn_increasing_int(reverse(x));
predicate fzn_decreasing_bool(array[int] of var bool: x) = fzn_increasing_bool(reverse(x));
predicate fzn_strictly_decreasing_int(array[int] of var int: x) = fzn_strictly_increasing_int(reverse(x));
predicate fzn_lex_less_int(array[int] of var int: x, array[int] of var int: y);
predicate fzn_lex_less_int_reif(array[int] of var int: x, array[int] of var int: y, var bool: b);
predicate fzn_lex_lesseq_int(array[int] of var int: x, array[int] of var int: y);
predicate fzn_lex_lesseq_int_reif(array[int] of var int: x, array[int] of var int: y, var bool: b);
predicate fzn_lex_less_bool(array[int] of var bool: x, array[int] of var bool: y);
predicate fzn_lex_less_bool_reif(array[int] of var bool: x, array[int] of var bool: y, var bool: b);
predicate fzn_lex_lesseq_bool(array[int] of var bool: x, array[int] of var bool: y);
predicate fzn_lex_lesseq_bool_reif(array[int] of var bool: x, array[int] of var bool: y, var bool: b);

% Tables, row by row

predicate seatwise_table(array[int] of var int: x, array[int] of int: rows);
predicate seatwise_table_reif(array[int] of var int: x, array[int] of int: rows, var bool: b);
predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) =
    if length(x) = 0 then true else seatwise_table(x, array1d(t)) endif;
predicate fzn_table_int_reif(array[int] of var int: x, array[int, int] of int: t, var bool: b) =
    if length(x) = 0 then b else seatwise_table_reif(x, array1d(t), b) endif;
predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) = fzn_table_int(x, t);
predicate fzn_table_bool_reif(array[int] of var bool: x, array[int, int] of bool: t, var bool: b) =
    fzn_table_int_reif(x, t, b);

% Automata, as triples of a state, a value and the next state

predicate seatwise_regular(array[int] of var int: x, array[int] of int: moves, int: start, set of int: accepting);
predicate seatwise_regular_reif(
    array[int] of var int: x, array[int] of int: moves, int: start, set of int: accepting, var bool: b);
function array[int] of int: seatwise_moves(array[int, int] of int: d) =
    [[q, v, d[q, v]][i] | q in index_set_1of2(d), v in index_set_2of2(d) where d[q, v] != 0, i in 1..3];
function array[int] of int: seatwise_choices(array[int, int] of set of int: d) =
    [[q, v, next][i] | q in index_set_1of2(d), v in index_set_2of2(d), next in d[q, v], i in 1..3];
predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F) =
    seatwise_regular(x, seatwise_moves(d), q0, F);
predicate fzn_regular_reif(
    array[int] of var int: x, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
    seatwise_regular_reif(x, seatwise_moves(d), q0, F, b);
predicate fzn_regular_set(
    array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d, int: q0, set of int: F) =
    seatwise_regular(x, seatwise_moves(d), q0, F);
predicate fzn_regular_set_reif(
    array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
    seatwise_regular_reif(x, seatwise_moves(d), q0, F, b);
predicate fzn_regular_nfa(
    array[int] of var int: x, int: Q, int: S, array[int, int] of set of int: d, int: q0, set of int: F) =
    seatwise_regular(x, seatwise_choices(d), q0, F);
predicate fzn_regular_nfa_reif(
    array[int] of var int: x, int: Q, int: S, array[int, int] of set of int: d, int: q0, set of int: F, var bool: b) =
    seatwise_regular_reif(x, seatwise_choices(d), q0, F, b);

% Permutations, with the first index of each array

function int: seatwise_first(array[int] of var int: x) = if length(x) = 0 then 1 else min(index_set(x)) endif;
predicate seatwise_circuit(array[int] of var int: x, int: first);
predicate seatwise_circuit_reif(array[int] of var int: x, int: first, var bool: b);
predicate fzn_circuit(array[int] of var int: x) = seatwise_circuit(x, seatwise_first(x));
predicate fzn_circuit_reif(array[int] of var int: x, var bool: b) = seatwise_circuit_reif(x, seatwise_first(x), b);
predicate seatwise_subcircuit(array[int] of var int: x, int: first);
predicate seatwise_subcircuit_reif(array[int] of var int: x, int: first, var bool: b);
predicate fzn_subcircuit(array[int] of var int: x) = seatwise_subcircuit(x, seatwise_first(x));
predicate fzn_subcircuit_reif(array[int] of var int: x, var bool: b) =
    seatwise_subcircuit_reif(x, seatwise_first(x), b);
predicate seatwise_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);
predicate seatwise_inverse_reif(
    array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first, var bool: b);
predicate fzn_inverse(array[int] of var int: f, array[int] of var int: g) =
    seatwise_inverse(f, seatwise_first(f), g, seatwise_first(g));
predicate fzn_inverse_reif(array[int] of var int: f, array[int] of var int: g, var bool: b) =
    seatwise_inverse_reif(f, seatwise_first(f), g, seatwise_first(g), b);

% Tasks

predicate fzn_disjunctive(array[int] of var int: s, array[int] of var int: d);
predicate fzn_disjunctive_reif(array[int] of var int: s, array[int] of var int: d, var bool: b);
predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d);
predicate fzn_disjunctive_strict_reif(array[int] of var int: s, array[int] of var int: d, var bool: b);
function array[int] of var int: seatwise_lasting(array[int] of var opt int: s, array[int] of var int: d) =
    [occurs(s[i]) * d[i] | i in index_set(s)];
predicate fzn_disjunctive_opt(array[int] of var opt int: s, array[int] of var int: d) =
    fzn_disjunctive([deopt(start) | start in s], seatwise_lasting(s, d));
predicate fzn_cumulative_opt(
    array[int] of var opt int: s, array[int] of var int: d, array[int] of var int: r, var int: c) =
    fzn_cumulative([deopt(start) | start in s], seatwise_lasting(s, d), r, c);
predicate fzn_cumulative(array[int] of var int: s, array[int] of var int: d, array[int] of var int: r, var int: c);
predicate fzn_cumulative_reif(
    array[int] of var int: s, array[int] of var int: d, array[int] of var int: r, var int: c, var bool: b);
