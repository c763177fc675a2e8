package whichtests.maven;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.maven.model.Build;
import org.apache.maven.model.Resource;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;

/** Writes where each module keeps its sources and outputs, as src/runners/jvm/layout.h defines. */
final class ModuleLayouts {
    private final Path directory;
    private final Map<File, List<String>> written = new HashMap<>();
    private int fileCount;

    ModuleLayouts(File directory) { this.directory = directory.toPath(); }

    /** Plugins add directories as the build goes on, so each call writes what is new. */
    synchronized void write(MavenProject module) throws MojoExecutionException {
        if (module == null || module.getBasedir() == null)
            return;
        List<String> existing = written.computeIfAbsent(module.getBasedir(), base -> new ArrayList<>());
        try {
            List<String> newLines = formatLines(module);
            newLines.removeAll(existing);
            if (newLines.isEmpty())
                return;
            existing.addAll(newLines);
            Path temporary = Files.write(directory.resolve("draft"), newLines, StandardCharsets.UTF_8);
            Files.move(temporary, directory.resolve("layout/maven-" + ++fileCount), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new MojoExecutionException("whichtests could not write to " + directory, failure);
        }
    }

    private static List<String> formatLines(MavenProject module) throws IOException {
        Build build = module.getBuild();
        List<String> lines = new ArrayList<>();
        lines.add(formatLine(module, "build", build.getDirectory(), null));
        lines.add(formatLine(module, "output", build.getOutputDirectory(), null));
        lines.add(formatLine(module, "output", build.getTestOutputDirectory(), null));
        List<String> roots = new ArrayList<>(module.getCompileSourceRoots());
        roots.addAll(module.getTestCompileSourceRoots());
        for (String root : roots)
            lines.add(formatLine(module, "code", root, null));
        for (String filter : build.getFilters())
            lines.add(formatLine(module, "filter", filter, null));
        List<Resource> resources = new ArrayList<>(module.getResources());
        resources.addAll(module.getTestResources());
        for (Resource resource : resources)
            if (resource.getDirectory() != null)
                lines.add(formatLine(module, "resources", resource.getDirectory(), resource.getTargetPath()));
        return lines;
    }

    private static String formatLine(MavenProject module, String kind, String path, String prefix) throws IOException {
        File base = module.getBasedir().getCanonicalFile();
        return String.join("\t", kind, base.getPath(), base.toPath().resolve(path).normalize().toString(),
                           prefix == null ? "" : prefix);
    }
}
