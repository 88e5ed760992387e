// The same work as bare.java, through the adapter.
import com.google.gson.JsonParser;
import compatcheck.CompatCheck;

final class Adapted {
    public static void main(String[] args) {
        new CompatCheck().resave(save -> JsonParser.parseString(save.text()).toString()).serve();
    }
}
