// A game that goes wrong in the way that its save names.
import compatcheck.CompatCheck;
import java.util.ArrayList;
import java.util.List;

final class Mishaps {
    private static final List<long[]> HOARD = new ArrayList<>();

    public static void main(String[] args) {
        new CompatCheck().resave(save -> read(save.text()), Mishaps::write).refuseOn(RuntimeException.class).serve();
    }

    private static String read(String save) throws Exception {
        if (save.equals("recurse")) return read(save) + "!";
        if (save.equals("two lines")) throw new Exception("first\nsecond");
        while (save.equals("hoard")) HOARD.add(new long[100]);
        return save;
    }

    private static Object write(String save) throws Exception {
        if (save.equals("unwritable")) throw new Exception();
        return save.equals("number") ? (Object) 7 : save;
    }
}
