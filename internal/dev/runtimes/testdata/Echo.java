// A game that gives every hook, and keeps whatever it is given.
import compatcheck.CompatCheck;
import compatcheck.CompatCheck.LiveObject;
import compatcheck.CompatCheck.SaveFile;
import compatcheck.CompatCheck.Validation;
import java.io.IOException;
import java.util.Collections;
import java.util.Timer;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

final class Echo {
    private final CompatCheck adapter = new CompatCheck();
    private Object held;
    private String last = "";
    private BiConsumer<String, String> report;
    private Consumer<Validation> validator;
    private Runnable restored;

    public static void main(String[] args) {
        System.out.print("starting");
        new Timer(); // its thread would keep the process alive
        CompatCheck adapter = new Echo().hookUp();
        if (args.length > 0) adapter.serveOnStreams();
        else adapter.serve();
    }

    private CompatCheck hookUp() {
        return adapter.start(this::start).load(this::load).save(() -> held)
            .resave(save -> {
                load(save);
                return held;
            })
            .prescan(save -> {
                if (save.text().equals("refuse")) adapter.refuse("no");
            })
            .saveChanges(() -> "changes")
            .beginSave(() -> () -> "background")
            .decode(save -> "d" + save.text())
            .encode(json -> "e" + json.text())
            .write(state -> state)
            .state(() -> "{\"last\":\"" + last + "\",\"small\":1.25e-9}")
            .action("add", (which, amount) -> last = "add " + which + " " + amount)
            .objects(() -> Collections.singleton(object()))
            .observe(listener -> report = listener)
            .onRestored(listener -> restored = listener)
            .setValidator(given -> validator = given)
            .mark(id -> last = "mark " + id)
            .disableMod(id -> last = "disable " + id)
            .registerMod(id -> last = "register " + id)
            .losses(() -> Collections.singleton("hat"))
            .findItem("axe"::equals).items("axe")
            .capture(Echo::entry).captureByGuid(Echo::entry)
            .apply((id, entry) -> id.equals("a") && entry.equals("\u00e9")).entryLength(100).entryDepth(5)
            .applyByGuid((guid, entry, allowed) -> {
                last = allowed == null ? "no list" : "list " + allowed.size();
                return true;
            })
            .selfCheck(() -> adapter.refuse("broken"))
            .refuseOn(IOException.class);
    }

    private void start() {
        held = "new";
        last = "";
        validator = null;
    }

    private void load(SaveFile save) throws IOException {
        String text = save.isFolder() ? "" : save.text();
        System.out.println("loading");
        if (text.equals("refuse")) throw new IOException("no");
        if (text.equals("crash")) throw new IllegalStateException("boom");
        if (text.equals("recover")) adapter.recover("backup");
        if (text.equals("bait")) new CompatCheck.Bait();
        held = save;
        report.accept("restore", "a");
        if (validator != null) validator.accept(validation());
        restored.run();
    }

    private static String entry(String id) { return id.equals("a") ? "entry" : null; }

    private static Validation validation() {
        Validation shown = new Validation();
        shown.description = "d\n\"";
        shown.counts.put("/doors", 2);
        return shown;
    }

    private static LiveObject object() {
        LiveObject object = new LiveObject("a");
        object.owner = "o";
        object.guid = "g";
        object.mod = "m";
        object.placed = true;
        object.unsaved = true;
        object.state = "1";
        object.transientState = "2";
        object.detection = "manual";
        object.revision = 3L;
        return object;
    }
}
