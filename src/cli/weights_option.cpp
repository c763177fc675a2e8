#include "cli/weights_option.h"

#include "util/encoding.h"
#include "util/files.h"
#include "util/text.h"

namespace whichtests {

Option make_weights_option() {
    return {"--weights", "FILE", "Rank with weights that `whichtests fit` wrote (default: the built-in ones)"};
}

Weights load_weights(const Arguments& arguments) {
    const auto path = arguments.value("--weights");
    return path ? Weights::parse(decode_text(read_file(*path)), *path) : Weights::get_built_in();
}

} // namespace whichtests
