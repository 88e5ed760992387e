package farm;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.annotations.SerializedName;
import compatcheck.CompatCheck;
import java.text.NumberFormat;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The same game, saved as a tutorial would have it. Each comment marks a fault. */
public final class Naive {
    private static final Gson GSON = new Gson();
    private static Naive farm;

    int version = Saves.VERSION;
    String farmer;
    @SerializedName(value = "gold", alternate = "coins")
    long gold = 50;
    double acres = 1.5; // NaN is read, and cannot be written
    Farm.Season season = Farm.Season.SPRING; // version 1's FALL becomes null
    List<Farm.Animal> animals = new ArrayList<>(); // hens and cows come back as mere animals
    Map<String, Object> quests = new LinkedHashMap<>(); // each number becomes a double
    List<String> tools = new ArrayList<>(Arrays.asList("hoe"));
    transient int yieldPerDay = 1; // a load does not work this out again

    // With no other constructor, Gson runs none, so a save from before the tools has null.
    Naive(String farmer) {
        this.farmer = farmer;
    }

    public static void main(String[] args) {
        new CompatCheck()
            .start(() -> farm = new Naive("Robin"))
            .load(save -> farm = read(new String(save.bytes()))) // in the player's charset
            .save(() -> GSON.toJson(farm).getBytes())
            .action("buy", (which, amount) -> farm.buy(which))
            .action("harvest", (which, amount) -> farm.harvest(amount))
            .refuseOn(JsonParseException.class)
            .refuseOn(ParseException.class)
            .serve();
    }

    private static Naive read(String text) throws ParseException {
        Naive loaded = GSON.fromJson(text, Naive.class); // an empty file gives null
        if (loaded == null || loaded.version > Saves.VERSION) return loaded;
        if (loaded.version == 1) {
            String acres = GSON.fromJson(text, JsonObject.class).get("acres").getAsString();
            loaded.acres = NumberFormat.getInstance().parse(acres).doubleValue(); // in the player's locale
        }
        loaded.version = Saves.VERSION;
        return loaded;
    }

    private void buy(int which) {
        String tool = which % 2 == 0 ? "scythe" : "plough";
        if (gold < 20 || tools.contains(tool)) return;
        gold -= 20;
        tools.add(tool);
        yieldPerDay = tools.size();
    }

    private void harvest(int days) {
        gold += (long) (days % 10) * yieldPerDay;
        season = Farm.Season.values()[(season.ordinal() + 1) % Farm.Season.values().length];
    }
}
