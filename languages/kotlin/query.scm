; Units
[(class_declaration name: (_) @name) (object_declaration name: (_) @name (class_body)? @static_members)
 (companion_object "companion" @name (class_body)? @static_members)] @type
[(class_body) (enum_class_body)] @members
(delegation_specifier) @supertype
(function_declaration name: (_) @name @member) @closure
(function_declaration (function_body) @body) @function
(function_declaration !(function_body)) @prototype
(function_declaration ":" . (_) @typed)
(secondary_constructor "constructor" @name (block)? @body) @constructor @closure
(property_declaration (variable_declaration . (identifier) @name)?) @field
[(property_declaration "=" . (_) @value) (property_declaration (property_delegate) @value)
 (backing_field "=" . (_) @value)]
(property_declaration [(getter (function_body) @body) (setter (function_body) @body)]) @function
(property_declaration "=" . (lambda_literal) @body) @function
(enum_entry (identifier) @name (value_arguments)? @value) @field @positional
(type_alias type: (_) @name) @field
(class_parameter ["val" "var"] . (identifier) @name)

(package_header (qualified_identifier) @name) @space @package
(import (qualified_identifier) @module) @import
[(import "*" @imported) (import !"*" (qualified_identifier (identifier) @imported .))]
(import "as" . (identifier) @alias)

; Headers
(modifiers) @unordered
(visibility_modifier) @access
(visibility_modifier "private") @private
(member_modifier "override") @overrides
(function_modifier "operator") @implicit
(function_declaration name: (_ (#is? "main"))) @implicit
(annotation) @annotation
(annotation (#match? "^@(Suppress|Deprecated|JvmStatic|JvmOverloads|JvmField|Throws|OptIn|VisibleForTesting)\b")) @plain
[(annotation (#match? "Cacheable\b")) (property_delegate (#match? "^by\s+lazy\b"))] @stateful
; Callers can name the parameters of all but a lambda.
[(parameter . (identifier) @local @revealed ":" . (_) @typed)
 (class_parameter (identifier) @local @revealed . ":" . (_) @typed)]
  @parameter
[(function_value_parameters (parameter) @optional . "=" . (_) @value) (class_parameter "=" . (_) @value) @optional]
(context_parameters (_) @self)
(parameter_modifier "vararg") @variadic

; Tests: JUnit and kotlin.test.
(annotation (#match? "^@(\w+\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b")) @test @test_only
(annotation (#match? "^@(\w+\.)*(Before|After)(Each|All|Class|Test|Method)?\b")) @fixture

; Locals
(identifier) @identifier
[(lambda_literal) (anonymous_function) (getter) (setter "(" . (identifier) @local) (function_type)] @closure
[(block) (when_expression) (catch_block (identifier) @local) (do_while_statement)] @scope
(variable_declaration . (identifier) @local)
(variable_declaration ":" . (_) @typed) @declaration
[(property_declaration) (when_subject "=" . (_) @value) (for_statement "in" . (_) @value) @scope] @declaration
(class_body) @revealed
[(navigation_expression . (_) @receiver ["." "?." "::"] . (identifier) @member) @flat (user_type (identifier) @member)
 (value_argument . (identifier) @member . "=") (qualified_identifier (identifier) @member)
 (infix_expression . (_) . (identifier) @member @callee . (_))]

; Calls
(this_expression) @self
(call_expression . [(identifier) @callee (navigation_expression (identifier) @callee .)] (value_arguments)? @arguments)
  @call
(call_expression . (identifier (#match? "^[A-Z]")) @typed)
[(call_expression (call_expression (value_arguments) @spread) (annotated_lambda))
 (call_expression (value_arguments) @spread (annotated_lambda))]
(callable_reference (identifier) @callee .) @call
(value_argument) @wrapper
[(assignment left: (_) @written)
 (call_expression (navigation_expression . (identifier) @written
                    (identifier (#is? "put" "getOrPut" "add" "computeIfAbsent")) .))]
[(string_literal) (multiline_string_literal)] @is.String
[(number_literal (#match? "^[0-9_]+$")) @is.Int (character_literal) @is.Char]

; Tokens
[(line_comment) (block_comment)] @comment
";" @ignore
[(string_literal (interpolation)? @interpolation) (multiline_string_literal (interpolation)? @interpolation)] @string
  @format
(prefixed_string_literal (interpolation)? @interpolation) @string @is.String
(interpolation) @transparent

; Line breaks
; Outside brackets, a line break before one of these ends the statement.
[(binary_expression ["+" "-" "*" "/" "%" "==" "!=" "===" "!==" "<" ">" "<=" ">="] @same_line)
 (assignment operator: _ @same_line)
 (in_expression ["in" "!in"] @same_line) (is_expression ["is" "!is"] @same_line)
 (range_expression [".." "..<"] @same_line) (infix_expression . (_) . (identifier) @same_line)
 (call_expression [(value_arguments) (type_arguments)] @same_line) (index_expression "[" @same_line)
 (unary_expression (_) . ["++" "--" "!!"] @same_line) (return_expression (_) @same_line)]
