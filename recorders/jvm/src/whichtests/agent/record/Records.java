package whichtests.agent.record;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Lines of escaped fields with tabs between them. */
public final class Records {
    private static final String SPECIAL = "\t\n\r\\";
    private static final String ESCAPES = "tnr\\";

    private Records() {}

    public static List<String[]> read(File file) throws IOException {
        List<String[]> records = new ArrayList<>();
        try (BufferedReader reader =
                 new BufferedReader(new InputStreamReader(new FileInputStream(file), StandardCharsets.UTF_8))) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                String[] fields = line.split("\t", -1);
                for (int index = 0; index < fields.length; index++)
                    fields[index] = unescape(fields[index]);
                records.add(fields);
            }
        }
        return records;
    }

    static void append(StringBuilder text, String... fields) {
        for (String field : fields) {
            if (field.indexOf('\t') < 0 && field.indexOf('\n') < 0 && field.indexOf('\r') < 0 &&
                field.indexOf('\\') < 0)
                text.append(field);
            else
                appendEscaped(text, field);
            text.append('\t');
        }
        text.setCharAt(text.length() - 1, '\n');
    }

    private static void appendEscaped(StringBuilder text, String field) {
        for (char character : field.toCharArray()) {
            int special = SPECIAL.indexOf(character);
            if (special < 0)
                text.append(character);
            else
                text.append('\\').append(ESCAPES.charAt(special));
        }
    }

    private static String unescape(String field) {
        if (field.indexOf('\\') < 0)
            return field;
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < field.length(); index++) {
            char character = field.charAt(index);
            int special = character == '\\' && index + 1 < field.length() ? ESCAPES.indexOf(field.charAt(++index)) : -1;
            text.append(special < 0 ? character : SPECIAL.charAt(special));
        }
        return text.toString();
    }
}
