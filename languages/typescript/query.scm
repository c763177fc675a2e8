; What TypeScript adds to the query file of JavaScript.

; Units
[(abstract_class_declaration name: (_) @name) (interface_declaration name: (_) @name body: (_) @members)
 (enum_declaration name: (_) @name body: (_) @members) (type_alias_declaration name: (_) @name value: (_) @value)] @type
[(internal_module name: (_) @name body: (_) @members) (module name: (_) @name body: (_) @members)] @space @package
[(ambient_declaration) (expression_statement (internal_module))] @wrapper
[(extends_clause value: (_) @supertype) (implements_clause (_) @supertype) (extends_type_clause type: (_) @supertype)]
[(function_signature name: (_) @name) (method_signature name: (_) @name) (abstract_method_signature name: (_) @name)]
  @prototype @closure
[(public_field_definition name: (_) @name value: (_)? @value) (property_signature name: (_) @name)] @field
(public_field_definition value: [(arrow_function) (function_expression)]) @function
(enum_body [(property_identifier) @name (enum_assignment name: (_) @name value: (_) @value)] @field @positional)
(class_body (decorator) @prefix)
(import_statement (import_require_clause (identifier) @alias source: (_) @module)) @import

; Headers
(type_annotation) @typed
(accessibility_modifier) @access
(accessibility_modifier "private") @private
(override_modifier) @overrides
(method_definition name: (_ (#match? "^ng[A-Z]"))) @implicit
[(required_parameter value: (_)? @value) (optional_parameter value: (_)? @value) @optional] @pattern @flat
(required_parameter value: (_)) @optional
(required_parameter pattern: (rest_pattern) @variadic)
(required_parameter pattern: (this)) @self
; Such a parameter is a property too.
[(required_parameter [(accessibility_modifier) (decorator) "readonly"] pattern: (_) @revealed)
 (optional_parameter [(accessibility_modifier) (decorator) "readonly"] pattern: (_) @revealed)]

; Locals
(type_identifier) @identifier @member
[(function_type) (constructor_type) (call_signature) (construct_signature)] @closure
(non_null_expression) @wrapper

; Tokens
[(interface_body "," @ignore) (object_type "," @ignore)]
[(parenthesized_type) (union_type . (_) .) (intersection_type . (_) .)] @transparent
(template_literal_type (template_type)? @interpolation) @string
(property_signature name: (string (#match? "^.[\w$]+.$")) @identifier @member)

; Line breaks
[(as_expression "as" @same_line) (satisfies_expression "satisfies" @same_line) (non_null_expression "!" @same_line)
 (array_type "[" @same_line) (lookup_type "[" @same_line) (type_alias_declaration name: (_) @same_line)
 (interface_declaration name: (_) @same_line) (internal_module name: (_) @same_line)
 (ambient_declaration "declare" . _ @same_line) (abstract_class_declaration "class" @same_line)
 (public_field_definition [(accessibility_modifier) (override_modifier) "readonly" "abstract"] . _ @same_line)
 (method_definition [(accessibility_modifier) (override_modifier)] . _ @same_line)]
