#pragma once

#include "model/outline.h"

namespace whichtests {

/// Returns the outline of a Vue or Svelte file: the units of its `<script>` elements, within one unit for the markup.
Outline parse_component(std::string_view language, std::string_view text);

} // namespace whichtests
