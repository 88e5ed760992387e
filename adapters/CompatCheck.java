// The compatcheck adapter for Java and Kotlin: protocol 1, Java 8, no dependency. MIT licence.
//
//   if (CompatCheck.wanted()) {
//       Game game = new Game();
//       new CompatCheck().start(game::reset).load(save -> game.load(save.text())).save(game::save)
//           .refuseOn(IOException.class).serve();
//   }
//
// Every hook runs on the thread that calls serve. Whatever one throws is a crash, unless refuseOn names it.
// A hook may give a String or a byte[], and what load returns is ignored. resave(reader, writer) takes two plain functions.
// serve uses loopback TCP, and never returns. An OutOfMemoryError is a crash that also restarts the game.
//
// The JVM starts fastest with -XX:TieredStopAtLevel=1 -XX:+UseSerialGC. Without those, give
// -XX:-OmitStackTraceInFastThrow, or frequent exceptions lose their traces.
package compatcheck;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.Externalizable;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/**
 * Give resave, or load and save. With start too, each further hook switches on its checks.
 * A hook gives a save as a String, a byte[] or a SaveFile, and a folder as a Map from paths to text or bytes.
 */
public final class CompatCheck {
    // These are as in java.util.function, but may throw checked exceptions.
    public interface Task { void run() throws Exception; }
    public interface Receiver<T> { void accept(T value) throws Exception; }
    public interface Converter<T, R> { R apply(T value) throws Exception; }
    public interface Finder { boolean has(String id) throws Exception; }
    public interface Action { void play(int which, int amount) throws Exception; }
    public interface Applier { boolean apply(String id, String entry) throws Exception; }
    public interface GuidApplier { boolean apply(String guid, String entry, List<String> allowed) throws Exception; }

    /** A file, or a folder of files. */
    public static final class SaveFile {
        private final byte[] bytes;
        private final Map<String, byte[]> files;

        private SaveFile(byte[] bytes, Map<String, byte[]> files) {
            this.bytes = bytes;
            this.files = files;
        }

        public boolean isFolder() { return files != null; }

        public byte[] bytes() {
            if (isFolder()) throw new Misuse("this save is a folder, so read it with files()");
            return bytes;
        }

        /** The bytes as UTF-8, whatever the default charset is. */
        public String text() { return new String(bytes(), UTF_8); }

        /** A folder's files by path. */
        public Map<String, byte[]> files() {
            if (!isFolder()) throw new Misuse("this save is one file, so read it with bytes() or text()");
            return files;
        }
    }

    /** A part of a running game. Only the id is required. State and transientState are JSON. */
    public static final class LiveObject {
        public String id, owner, guid, mod, state, transientState, detection;
        public boolean placed, unsaved;
        public Long revision;

        public LiveObject(String id) { this.id = id; }

        private String json() {
            return new JsonObject().text("id", id).text("owner", owner).text("guid", guid).text("mod", mod)
                .raw("state", state).raw("transient", transientState).text("detection", detection)
                .raw("placed", placed).raw("unsaved", unsaved).raw("revision", revision).toString();
        }
    }

    /** What a game shows its validator of a save with fewer slots. Cancel is the answer. */
    public static final class Validation {
        public String description, engineVersion;
        public final Map<String, Integer> counts = new LinkedHashMap<>();
        public boolean cancel;

        private String json() {
            JsonObject slots = new JsonObject();
            counts.forEach(slots::raw);
            return new JsonObject().text("description", description).text("engineVersion", engineVersion)
                .raw("counts", slots).raw("cancel", cancel).toString();
        }
    }

    /** The canary of a game that names none of its own. XStream runs a constructor only if its class is Externalizable. */
    public static final class Bait implements Externalizable {
        private static final long serialVersionUID = 1;
        private static final AtomicInteger BUILT = new AtomicInteger();

        public Bait() { BUILT.incrementAndGet(); }

        @Override public void readExternal(ObjectInput in) { /* it holds nothing */ }
        @Override public void writeExternal(ObjectOutput out) { /* it holds nothing */ }
    }

    private static final String TOKEN = System.getenv("COMPATCHECK_TOKEN");
    private static final int BUFFER_BYTES = 1 << 16;

    private final Map<String, Receiver<Message>> verbs = new LinkedHashMap<>();
    private final Map<String, Action> actions = new LinkedHashMap<>();
    private final List<Class<? extends Exception>> refusals = new ArrayList<>();
    private final Message hello = new Message("hello");
    private Callable<String> state;
    private Callable<Iterable<LiveObject>> objects;
    private Callable<Iterable<String>> losses;
    private Receiver<BiConsumer<String, String>> observe;
    private Receiver<Runnable> onRestored;
    private Callable<Object> finishSave;
    private String[] canaryNames = {Bait.class.getName()};
    private IntSupplier canariesBuilt = Bait.BUILT::get;

    // A background save may report events from another thread.
    private final AtomicInteger games = new AtomicInteger();
    private final AtomicReference<Message> meanwhile = new AtomicReference<>();
    private volatile Message reply = new Message("ok");

    // Letting go of this leaves room to print a trace when the game has filled the heap.
    private byte[] reserve = new byte[1 << 20];

    /** Whether compatcheck started this process. */
    public static boolean wanted() { return TOKEN != null && !TOKEN.isEmpty(); }

    /** The hook loads a save, and gives the one that the game then writes. */
    public CompatCheck resave(Converter<SaveFile, Object> hook) { return offer("resave", m -> give("resave", hook.apply(m.save()))); }

    /** The same in two halves, which tells a crash in the writer from one in the reader. */
    public <T> CompatCheck resave(Converter<SaveFile, T> reader, Converter<T, Object> writer) {
        return offer("resave", m -> {
            T loaded = reader.apply(m.save());
            if (!reply.isOk()) return;
            reply.add("saving", "");
            give("resave", writer.apply(loaded));
        });
    }

    /** With format: adapter, decode and encode turn a save into JSON and back. */
    public CompatCheck decode(Converter<SaveFile, Object> hook) { return offer("decode", m -> give("decode", hook.apply(m.save()))); }
    public CompatCheck encode(Converter<SaveFile, Object> hook) { return offer("encode", m -> give("encode", hook.apply(m.save()))); }

    /** The hook begins a new game, on which the other hooks must then act. */
    public CompatCheck start(Task hook) { return offer("start", m -> startGame(hook)); }

    /** What the hook returns is not looked at: it says no by an exception, or by calling refuse. */
    public CompatCheck load(Receiver<SaveFile> hook) { return offer("load", m -> loadAndListLosses(hook, m.save())); }
    public CompatCheck prescan(Receiver<SaveFile> hook) { return offer("prescan", m -> hook.accept(m.save())); }
    public CompatCheck save(Callable<Object> hook) { return offer("save", m -> give("save", hook.call())); }
    public CompatCheck saveChanges(Callable<Object> hook) { return offer("save-changes", m -> give("saveChanges", hook.call())); }

    /** The hook starts a save in the background, and returns the function that waits for it. */
    public CompatCheck beginSave(Callable<Callable<Object>> hook) {
        offer("begin-save", m -> finishSave = required("beginSave", hook.call()));
        return offer("finish-save", m -> give("beginSave", finishSave == null ? null : finishSave.call()));
    }

    /** The hook gives the game's state as JSON, in the shape of today's schema. */
    public CompatCheck state(Callable<String> hook) {
        state = hook;
        return offer("look", m -> look());
    }

    /** The hook makes a save from such a state. */
    public CompatCheck write(Converter<String, Object> hook) { return offer("write", m -> give("write", hook.apply(m.text("state")))); }

    /** Adds an action. It takes which thing to act on, modulo how many there are, and an amount. */
    public CompatCheck action(String name, Action hook) {
        actions.put(name, hook);
        return offer("act", m -> actions.get(m.text("name")).play(m.number("which"), m.number("amount")));
    }

    public CompatCheck objects(Callable<Iterable<LiveObject>> hook) {
        objects = hook;
        return declare("reports", "objects");
    }

    /** The hook is given, after each start, the function to call with a phase and its subject. */
    public CompatCheck observe(Receiver<BiConsumer<String, String>> hook) {
        observe = hook;
        return declare("reports", "events");
    }

    /** The hook is given, after each start, a listener for the event that follows a restore. */
    public CompatCheck onRestored(Receiver<Runnable> hook) {
        onRestored = hook;
        return declare("reports", "restored");
    }

    /** The hook lists what the last load left out for want of a mod. */
    public CompatCheck losses(Callable<Iterable<String>> hook) {
        losses = hook;
        return declare("reports", "losses");
    }

    /** The hook replaces the game's validator. Null leaves it with none. */
    public CompatCheck setValidator(Receiver<Consumer<Validation>> hook) { return offer("validator", m -> hook.accept(validator(m.text("name")))); }
    public CompatCheck mark(Receiver<String> hook) { return offer("mark", m -> hook.accept(m.text("name"))); }
    public CompatCheck disableMod(Receiver<String> hook) { return offer("disable-mod", m -> hook.accept(m.text("name"))); }
    public CompatCheck registerMod(Receiver<String> hook) { return offer("register-mod", m -> hook.accept(m.text("name"))); }
    public CompatCheck findItem(Finder hook) { return offer("find-item", m -> refuseUnless(hook.has(m.text("name")))); }

    /** Some ids that findItem finds. */
    public CompatCheck items(String... ids) { return declare("item", ids); }

    /** The hooks of capture and captureByGuid give an object's entry, or null. */
    public CompatCheck capture(Converter<String, String> hook) { return offer("capture", m -> giveEntry(hook.apply(m.text("name")))); }
    public CompatCheck captureByGuid(Converter<String, String> hook) { return offer("capture-by-guid", m -> giveEntry(hook.apply(m.text("name")))); }
    public CompatCheck apply(Applier hook) { return offer("apply", m -> refuseUnless(hook.apply(m.text("name"), m.text("text")))); }

    /** The hook's list of allowed GUIDs may be null. */
    public CompatCheck applyByGuid(GuidApplier hook) {
        return offer("apply-by-guid", m -> {
            List<String> allowed = m.has("no-list") ? null : m.texts("allowed");
            refuseUnless(hook.apply(m.text("name"), m.text("text"), allowed));
        });
    }

    /** What apply promises to refuse more than. */
    public CompatCheck entryLength(int most) { return declare("entry-length", Integer.toString(most)); }
    public CompatCheck entryDepth(int most) { return declare("entry-depth", Integer.toString(most)); }
    public CompatCheck selfCheck(Task hook) { return offer("self-check", m -> hook.run()); }

    /** Replaces Bait with a harmless class that counts its instances. The first name is its own, and any others reach it. */
    public CompatCheck canary(IntSupplier built, String... names) {
        canariesBuilt = built;
        canaryNames = names.clone();
        return this;
    }

    /** Declares an exception by which the game says no. An Error, such as a stack overflow, is always a crash. */
    public CompatCheck refuseOn(Class<? extends Exception> type) {
        refusals.add(type);
        return this;
    }

    /** Says, from a hook, that the game refused without an exception. */
    public void refuse(String reason) { reply.decline("refused", reason); }

    /** Says, from a hook, that the game loaded a backup in the save's place. */
    public void recover(String reason) { reply.decline("recovered", reason); }

    /** Answers until compatcheck has finished, and then exits. It uses loopback TCP, which no logger or native library prints to. */
    public void serve() {
        String port = System.getenv("COMPATCHECK_PORT");
        if (port == null || port.isEmpty()) {
            serveOnStreams();
            return;
        }
        exitAfter(() -> {
            try (Socket socket = new Socket(Proxy.NO_PROXY)) {
                socket.setTcpNoDelay(true);
                socket.connect(new InetSocketAddress("127.0.0.1", Integer.parseInt(port)));
                converse(socket.getInputStream(), socket.getOutputStream());
            }
        });
    }

    /** The same over standard input and output. From here on, System.out goes to standard error. */
    public void serveOnStreams() {
        System.out.flush();
        System.setOut(System.err);
        exitAfter(() -> converse(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out)));
    }

    private CompatCheck offer(String verb, Receiver<Message> answer) {
        verbs.put(verb, answer);
        return this;
    }

    private CompatCheck declare(String name, String... values) {
        hello.addAll(name, Arrays.asList(values));
        return this;
    }

    // To return would leave the process to the game's timers and threads.
    private void exitAfter(Task serving) {
        try {
            if (!wanted()) throw new Misuse("this is for compatcheck to start; name it as target.serve");
            if (state == null && (objects != null || onRestored != null)) throw new Misuse("objects and onRestored need state");
            serving.run();
        } catch (Misuse mistake) {
            System.err.println("compatcheck adapter: " + mistake.getMessage());
            System.exit(2);
        } catch (Throwable thrown) {
            die(thrown);
        }
        System.exit(0);
    }

    private void die(Throwable thrown) {
        reserve = null;
        try {
            System.err.print("Exception in thread \"" + Thread.currentThread().getName() + "\" ");
            thrown.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    private void converse(InputStream in, OutputStream out) throws IOException {
        DataInputStream from = new DataInputStream(new BufferedInputStream(in, BUFFER_BYTES));
        OutputStream to = new BufferedOutputStream(out, BUFFER_BYTES);
        hello.add("protocol", "1");
        hello.addAll("verb", verbs.keySet());
        hello.addAll("action", actions.keySet());
        hello.addAll("canary", Arrays.asList(canaryNames));
        hello.writeTo(to);
        for (Message request = Message.read(from); request != null; request = Message.read(from)) {
            answer(request).writeTo(to);
        }
    }

    private Message answer(Message request) {
        reply = new Message("ok");
        meanwhile.set(request.inner("meanwhile"));
        int before = canariesBuilt.getAsInt();
        attempt(() -> dispatch(request));
        meanwhile.set(null);
        int built = canariesBuilt.getAsInt() - before;
        if (built > 0) reply.add("canaries", Integer.toString(built));
        return reply;
    }

    private void dispatch(Message request) throws Exception {
        Receiver<Message> verb = verbs.get(request.verb);
        if (verb == null) throw new Misuse("it has no hook for " + request.verb);
        verb.accept(request);
    }

    private void attempt(Task task) {
        try {
            task.run();
        } catch (Misuse mistake) {
            reply.fail("error", mistake.getMessage(), ""); // no verb of the protocol, so the run stops with no finding
        } catch (OutOfMemoryError full) {
            die(full); // the game may still hold the heap, and then the next save would get the blame
        } catch (Throwable thrown) {
            refuseOrCrash(thrown);
        }
    }

    private void refuseOrCrash(Throwable thrown) {
        String type = thrown.getClass().getName();
        String message = thrown.getMessage();
        for (Class<?> refusal : refusals) {
            if (refusal.isInstance(thrown)) {
                refuse(message == null ? type : message);
                return;
            }
        }
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        reply.fail("crashed", message == null ? type : type + ": " + message, trace.toString());
    }

    private void startGame(Task start) throws Exception {
        int game = games.incrementAndGet(); // a game that is a singleton keeps its old listeners, which must fall silent
        finishSave = null;
        start.run();
        if (observe != null) {
            observe.accept((phase, subject) -> {
                if (game == games.get()) report(phase, subject == null ? "" : subject);
            });
        }
        if (onRestored != null) {
            onRestored.accept(() -> {
                if (game == games.get()) attempt(() -> reply.add("restored", required("state", state.call())));
            });
        }
    }

    private void loadAndListLosses(Receiver<SaveFile> load, SaveFile save) throws Exception {
        load.accept(save);
        if (losses != null && reply.isOk()) reply.addAll("loss", required("losses", losses.call()));
    }

    private void look() throws Exception {
        reply.add("state", required("state", state.call()));
        if (objects == null) return;
        for (LiveObject object : required("objects", objects.call())) {
            reply.add("object", required("objects", object).json());
        }
    }

    private void give(String hook, Object save) {
        if (save == null) {
            refuse("the game gave no save");
        } else if (save instanceof SaveFile) {
            SaveFile given = (SaveFile) save;
            give(hook, given.isFolder() ? given.files() : given.bytes());
        } else if (save instanceof Map) {
            reply.add("folder", "");
            for (Map.Entry<?, ?> file : ((Map<?, ?>) save).entrySet()) {
                reply.add("file", String.valueOf(file.getKey()));
                reply.add("save", bytesOf(hook, file.getValue()));
            }
        } else {
            reply.add("save", bytesOf(hook, save));
        }
    }

    private static byte[] bytesOf(String hook, Object file) {
        if (file instanceof byte[]) return (byte[]) file;
        if (file instanceof CharSequence) return file.toString().getBytes(UTF_8);
        throw new Misuse("the hook " + hook + " gave a " + required(hook, file).getClass().getName() + ", and not a String or a byte[]");
    }

    private static <T> T required(String hook, T given) {
        if (given == null) throw new Misuse("the hook " + hook + " gave null");
        return given;
    }

    private void giveEntry(String entry) {
        refuseUnless(entry != null && !entry.isEmpty());
        reply.add("text", entry);
    }

    private void refuseUnless(boolean done) {
        if (!done) refuse("");
    }

    private Consumer<Validation> validator(String name) {
        if (name.equals("none")) return null;
        return shown -> {
            reply.add("validation", shown.json());
            if (!name.equals("silent")) shown.cancel = name.equals("cancels");
        };
    }

    private void report(String phase, String subject) {
        Message outer = reply;
        outer.add("event", phase + " " + subject);
        if ("log".equals(phase) || subject.isEmpty()) return;
        Message request = meanwhile.getAndSet(null);
        if (request == null) return;
        Message inner = new Message("ok");
        reply = inner;
        try {
            attempt(() -> dispatch(request));
        } finally {
            reply = outer;
        }
        if (inner.has("trace")) outer.fail(inner.verb, inner.text("reason"), inner.text("trace"));
        outer.add("meanwhile", inner.isOk() ? "ok" : "refused");
        outer.add("meanwhile-text", inner.text("text"));
    }

    /** A mistake in the hook-up, which is no fault of the game's. */
    private static final class Misuse extends RuntimeException {
        private static final long serialVersionUID = 1;

        Misuse(String problem) { super(problem); }
    }

    private static final class Field {
        final String name;
        final byte[] data;

        Field(String name, byte[] data) {
            this.name = name;
            this.data = data;
        }
    }

    private static final class Message {
        volatile String verb;
        private final List<Field> fields = new ArrayList<>();

        Message(String verb) { this.verb = verb; }

        boolean isOk() { return verb.equals("ok"); }

        // The first refusal stands.
        synchronized void decline(String how, String reason) {
            if (!isOk()) return;
            verb = how;
            add("reason", reason == null ? "" : reason.replace('\r', ' ').replace('\n', ' '));
        }

        // The first failure stands, and overrules a refusal.
        synchronized void fail(String how, String reason, String trace) {
            if (has("trace")) return;
            fields.removeIf(field -> field.name.equals("reason"));
            verb = "ok";
            decline(how, reason);
            add("trace", trace);
        }

        synchronized void add(String name, byte[] data) { fields.add(new Field(name, data)); }

        void add(String name, String text) { add(name, text == null ? new byte[0] : text.getBytes(UTF_8)); }

        void addAll(String name, Iterable<String> texts) {
            for (String text : texts) add(name, text);
        }

        synchronized List<byte[]> all(String name) {
            List<byte[]> all = new ArrayList<>();
            for (Field field : fields) {
                if (field.name.equals(name)) all.add(field.data);
            }
            return all;
        }

        boolean has(String name) { return !all(name).isEmpty(); }

        byte[] bytes(String name) {
            List<byte[]> all = all(name);
            return all.isEmpty() ? new byte[0] : all.get(0);
        }

        String text(String name) { return new String(bytes(name), UTF_8); }

        int number(String name) { return (int) (Long.parseLong(text(name)) & Integer.MAX_VALUE); }

        List<String> texts(String name) {
            List<String> texts = new ArrayList<>();
            for (byte[] data : all(name)) texts.add(new String(data, UTF_8));
            return texts;
        }

        SaveFile save() {
            if (!has("folder")) return new SaveFile(bytes("save"), null);
            List<String> paths = texts("file");
            List<byte[]> contents = all("save");
            Map<String, byte[]> files = new LinkedHashMap<>();
            for (int i = 0; i < paths.size(); i++) files.put(paths.get(i), contents.get(i));
            return new SaveFile(null, files);
        }

        // Returns the request that this one carries under that name, or null.
        Message inner(String name) {
            if (!has(name)) return null;
            Message inner = new Message(text(name));
            for (Field field : fields) {
                if (field.name.startsWith(name + "-")) inner.add(field.name.substring(name.length() + 1), field.data);
            }
            return inner;
        }

        // Returns null when compatcheck has gone.
        static Message read(DataInputStream from) {
            try {
                StringBuilder header = new StringBuilder();
                for (int c = from.readUnsignedByte(); c != '\n'; c = from.readUnsignedByte()) header.append((char) c);
                String[] words = header.toString().split(" ");
                Message message = new Message(words[1]);
                for (int i = 2; i < words.length; i++) {
                    String[] nameAndLength = words[i].split("=");
                    byte[] data = new byte[Integer.parseInt(nameAndLength[1])];
                    from.readFully(data);
                    message.add(nameAndLength[0], data);
                }
                return message;
            } catch (IOException gone) {
                return null;
            }
        }

        synchronized void writeTo(OutputStream to) throws IOException {
            StringBuilder header = new StringBuilder("@").append(TOKEN).append(' ').append(verb);
            for (Field field : fields) header.append(' ').append(field.name).append('=').append(field.data.length);
            to.write(header.append('\n').toString().getBytes(UTF_8));
            for (Field field : fields) to.write(field.data);
            to.flush();
        }
    }

    /** Leaves out a member that is null. */
    private static final class JsonObject {
        private final StringJoiner members = new StringJoiner(",", "{", "}");

        JsonObject raw(String name, Object json) {
            if (json != null) members.add(quote(name) + ":" + json);
            return this;
        }

        JsonObject text(String name, String text) { return raw(name, text == null ? null : quote(text)); }

        @Override public String toString() { return members.toString(); }

        private static String quote(String text) {
            StringBuilder json = new StringBuilder("\"");
            for (char c : text.toCharArray()) {
                if (c < ' ' || c == '"' || c == '\\') json.append(String.format("\\u%04x", (int) c));
                else json.append(c);
            }
            return json.append('"').toString();
        }
    }
}
