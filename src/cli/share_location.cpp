#include "cli/share_location.h"

#include "share/remote_ref.h"
#include "share/run_file.h"
#include "util/error.h"

namespace whichtests {

Option make_file_option() {
    return {"--file", "FILE", "Use this file, not a remote"};
}

std::unique_ptr<SharedStorage> get_share_location(Session& session) {
    const std::vector<std::string>& remote = session.arguments.operands;
    Workspace& workspace = session.workspace();
    if (const auto file = session.arguments.value("--file")) {
        if (!remote.empty())
            throw Error("both a remote and --file were given", "Specify only one of them.");
        return std::make_unique<RunFile>(*file, workspace.store_directory() + "/file-lock");
    }
    const Repository& repository = workspace.repository();
    return std::make_unique<RemoteRef>(repository, remote.empty() ? get_default_remote(repository) : remote.front());
}

} // namespace whichtests
