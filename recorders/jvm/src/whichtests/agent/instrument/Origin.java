package whichtests.agent.instrument;

import java.io.File;
import java.io.UnsupportedEncodingException;
import java.net.URL;
import java.net.URLDecoder;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.concurrent.ConcurrentMap;
import whichtests.agent.record.AgentMap;
import whichtests.agent.record.Project;

/** The directory or archive that a class came from. */
final class Origin {
    private static final Origin UNKNOWN = new Origin("");
    private static final ConcurrentMap<String, Origin> ALL = new AgentMap<>();

    final String path;
    final boolean isDirectory;
    /** The build made it. A class from elsewhere may still be the project's, if a source file fits it. */
    final boolean isInProject;

    private Origin(String path) {
        this.path = path;
        isDirectory = new File(path).isDirectory();
        isInProject = isDirectory ? Project.contains(path) : Project.isBuilt(path);
    }

    static Origin of(ProtectionDomain domain) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (location == null || location.getPath() == null)
            return UNKNOWN;
        Origin origin = ALL.get(location.getPath());
        if (origin == null) {
            origin = new Origin(new File(decodePath(location.getPath())).getPath());
            ALL.put(location.getPath(), origin);
        }
        return origin;
    }

    private static String decodePath(String path) {
        try {
            return URLDecoder.decode(path.replace("+", "%2B"), "UTF-8");
        } catch (UnsupportedEncodingException | IllegalArgumentException notEncoded) {
            return path;
        }
    }
}
