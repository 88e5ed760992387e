// The least that answers resave through Gson, to hold the adapter's speed against.
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

final class Bare {
    public static void main(String[] args) throws IOException {
        String mark = "@" + System.getenv("COMPATCHECK_TOKEN");
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in, 1 << 16));
        OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
        out.write((mark + " hello protocol=1 verb=6\n1resave").getBytes(UTF_8));
        out.flush();
        StringBuilder header = new StringBuilder();
        for (int c = in.read(); c >= 0; c = in.read()) {
            if (c != '\n') {
                header.append((char) c);
                continue;
            }
            byte[] save = new byte[Integer.parseInt(header.substring(header.lastIndexOf("=") + 1))];
            header.setLength(0);
            in.readFully(save);
            byte[] saved = JsonParser.parseString(new String(save, UTF_8)).toString().getBytes(UTF_8);
            out.write((mark + " ok save=" + saved.length + "\n").getBytes(UTF_8));
            out.write(saved);
            out.flush();
        }
    }
}
