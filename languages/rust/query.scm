; Units
[(struct_item name: (_) @name) (union_item name: (_) @name) (enum_item name: (_) @name body: (_) @members)
 (trait_item name: (_) @name bounds: (_ (_) @supertype)?) (mod_item name: (_) @name body: (_))
 (impl_item type: (_) @name @typed trait: (_)? @supertype)] @type
(declaration_list) @members
[(struct_item body: (field_declaration_list) @members) (union_item body: (_) @members)]
(field_declaration name: (_) @name type: (_) @typed) @field @positional
(enum_variant name: (_) @name [(field_declaration_list) (ordered_field_declaration_list)]? @value) @field @positional
(function_item name: (_) @name @member body: (_) @body return_type: (_)? @typed) @function @closure
(function_signature_item name: (_) @name) @prototype @closure
[(const_item name: (_) @name type: (_) @typed value: (_)? @value) @static
 (static_item name: (_) @name type: (_) @typed value: (_)? @value) @static
 (type_item name: (_) @name) (associated_type name: (_) @name) (trait_alias name: (_) @name)] @field
[(const_item value: (closure_expression body: (_) @body)) (static_item value: (closure_expression body: (_) @body))]
  @function
[(macro_definition name: (_) @name) (declarative_macro name: (_) @name)] @sequential
(attribute_item) @prefix @annotation

(use_declaration) @import
[(mod_item !body name: (_) @module @name) (extern_crate_declaration name: (_) @module @name alias: (_)? @alias)] @import
[(use_declaration argument: [(identifier) @imported (scoped_identifier path: (_)? @module name: (_) @imported)])
 (use_list [(identifier) @imported (self) @imported (scoped_identifier path: (_)? @module name: (_) @imported)])
 (use_as_clause path: [(identifier) @imported (self) @imported
                        (scoped_identifier path: (_)? @module name: (_) @imported)]
                alias: (_) @alias)
 (scoped_use_list path: (_) @module) (use_wildcard (_)? @module "*" @imported)]
(use_list) @unordered

; Headers
(visibility_modifier) @access
(function_modifiers "const") @compile_time
(attribute_item (#match? "^#\[(inline|cold|must_use|allow|expect|warn|deny|doc|deprecated|track_caller|cfg|derive)\b"))
  @plain
(attribute_item (#match? "^#\[(\w+::)*(cached|memoize|once)\b")) @stateful
(impl_item trait: (_) body: (_ (_) @overrides))
(function_item parameters: (_ !(self_parameter))) @static
(function_item name: (_ (#is? "main"))) @implicit
(function_item parameters: (_ . (self_parameter) .)
  body: (_ . [(field_expression value: (self)) (reference_expression value: (field_expression value: (self)))] .))
  @accessor
(parameter pattern: (_) @local type: (_) @typed) @parameter

; Tests
(attribute_item (#match? "^#\[\s*(\w+::)*(test|rstest|test_case|quickcheck|proptest|bench|wasm_bindgen_test)\b")) @test
  @test_only
(attribute_item (#match? "^#\[\s*cfg\s*\(\s*(all\s*\(([^()]*,)?\s*)?test\s*[,)]")) @test_only
(attribute_item (#match? "^#\[(rstest::)?fixture\b")) @fixture

; Locals
[(identifier) (shorthand_field_identifier) @shorthand] @identifier
[(field_identifier) (type_identifier)] @identifier @member
(closure_expression) @closure
[(block) (match_arm) (if_expression) (while_expression)] @scope
[(closure_parameters) (tuple_pattern) (slice_pattern) (struct_pattern) (field_pattern) (ref_pattern) (mut_pattern)
 (reference_pattern) (or_pattern) (captured_pattern) (tuple_struct_pattern type: (_) @member)
 (match_pattern condition: (_)? @value)] @pattern
[(let_declaration pattern: (_) @local type: (_)? @typed value: (_)? @value)
 (let_condition pattern: (_) @local value: (_) @value)
 (for_expression pattern: (_) @local value: (_) @value) @scope] @declaration
[(closure_parameters) (match_pattern)] @local
; In a pattern, a name with a capital is a constant or a variant.
(identifier (#match? "^[A-Z]")) @member
[(scoped_identifier path: (_)? @receiver @member name: (_) @member) @flat (lifetime (_) @member) (label (_) @member)
 (macro_invocation macro: (_) @member) (scoped_type_identifier path: (_) @receiver @member) @flat]
(shorthand_field_initializer (identifier) @shorthand) @flat
(field_initializer) @transparent
(field_pattern ":" @ignore)
[(token_tree ["." "::"] . (identifier) @member) (token_tree (identifier) @member . ["!" "::"])]
; A macro may use a name as text, or as a field's. The standard ones that only format or compare values do not.
(macro_invocation macro: (_ (#not-match?
                        "(^|::)(e?print(ln)?|format(_args)?|write(ln)?|panic|unreachable|todo|unimplemented|vec"
                                         "|matches|(debug_)?assert(_eq|_ne)?|bail|ensure|anyhow)$"))) @revealed
[(token_tree (token_tree "{") @revealed)
 (token_tree (identifier (#is? "stringify" "dbg")) . "!" . (token_tree) @revealed)
 (token_tree (identifier) @revealed . "=")]
(block (macro_definition)) @reveals_all
(block (static_item) @stateful)

; Calls
(self) @self
(scoped_identifier path: (identifier (#is? "Self")) @self)
(field_expression value: (_) @receiver) @flat
(call_expression function: [(identifier) @callee (scoped_identifier name: (_) @callee)
                        (field_expression field: (_) @callee)
                            (generic_function function: [(identifier) @callee (scoped_identifier name: (_) @callee)
                                                         (field_expression field: (_) @callee)])]
  arguments: (_) @arguments) @call
(token_tree (identifier) @callee . (token_tree . "(")) @call @spread
(struct_expression name: (_) @typed)
[(reference_expression) (try_expression)] @wrapper
[(assignment_expression left: (_) @written) (compound_assignment_expr left: (_) @written)
 (call_expression function: (field_expression value: (identifier) @written
                                              field: (_
                        (#is? "get_or_init" "lock" "write" "store" "with" "call_once"))))]
[(string_literal) (raw_string_literal)] @is.str
(boolean_literal) @is.bool

; Tokens
[(line_comment) (block_comment)] @comment
[(line_comment doc: (_)) (block_comment doc: (_))] @documentation
[(string_literal) (raw_string_literal)] @string
(macro_invocation macro: (_ (#not-is? "vec" "matches" "concat")) (token_tree (string_literal) @format))
(token_tree (identifier) . "!" . (token_tree . (string_literal) @format))
[(tuple_expression) (tuple_pattern) (tuple_type)] @tuple
(parenthesized_expression) @transparent
(empty_statement) @ignore
[(match_arm "," @ignore) (where_clause "," @ignore)]
; rustfmt adds and removes the braces around one expression, and the semicolon after a jump.
[(match_arm value: (block . (_ !";") .) @transparent) (closure_expression body: (block . (_ !";") .) @transparent)]
[(expression_statement !";") (expression_statement [(return_expression) (break_expression) (continue_expression)]
                        ";" @ignore)] @flat
