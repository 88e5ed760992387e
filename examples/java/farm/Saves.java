package farm;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializationContext;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import java.lang.reflect.Type;

/** Reads every version of the save, and writes the last. A JsonParseException refuses one. */
final class Saves {
    static final int VERSION = 3;

    private static final Gson GSON = new GsonBuilder()
        .registerTypeAdapter(Farm.Animal.class, (JsonDeserializer<Farm.Animal>) Saves::readAnimal)
        .create();

    private Saves() {}

    static String write(Farm farm) {
        return GSON.toJson(farm);
    }

    static Farm read(String text) {
        try {
            JsonObject save = GSON.fromJson(text, JsonObject.class);
            require(save != null, "the file is empty");
            upgrade(save);
            return checked(GSON.fromJson(save, Farm.class));
        } catch (NumberFormatException damage) { // Gson lets this out for a bad number or escape
            throw new JsonParseException(damage);
        }
    }

    // Versions 2 and 3 added the quests and the tools, which have defaults.
    private static void upgrade(JsonObject save) {
        String version = scalar(save, "version").getAsString();
        require(version.matches("[1-" + VERSION + "]"), "this game cannot read that version");
        if (version.equals("1")) upgradeFrom1(save);
        save.addProperty("version", VERSION);
    }

    // Version 1 had coins, kept its acres as text, and called the autumn the fall.
    private static void upgradeFrom1(JsonObject save) {
        save.add("gold", scalar(save, "coins"));
        String season = scalar(save, "season").getAsString();
        if (season.equals("FALL")) {
            save.addProperty("season", "AUTUMN");
        } else if (season.equals("FROST")) { // only the first week's builds wrote this
            save.addProperty("season", "WINTER");
        }
    }

    // The save picks from a fixed list, and never names a class.
    private static Farm.Animal readAnimal(JsonElement json, Type declared, JsonDeserializationContext context) {
        require(json.isJsonObject(), "an animal is not an object");
        switch (scalar(json.getAsJsonObject(), "kind").getAsString()) {
            case "hen": return context.deserialize(json, Farm.Hen.class);
            case "cow": return context.deserialize(json, Farm.Cow.class);
            default: throw new JsonParseException("there is no such animal");
        }
    }

    // Gson reads null and an unknown season as null, and reads a NaN that it will not write.
    private static Farm checked(Farm farm) {
        require(farm.farmer != null && farm.season != null, "the farmer or the season is missing");
        require(farm.animals != null && !farm.animals.contains(null), "an animal is missing");
        require(farm.quests != null && !farm.quests.containsValue(null), "a quest is missing");
        require(farm.tools != null && !farm.tools.contains(null), "a tool is missing");
        require(Double.isFinite(farm.acres), "the acres are not a number");
        for (Farm.Animal animal : farm.animals) {
            if (animal instanceof Farm.Cow) require(Double.isFinite(((Farm.Cow) animal).litres), "the litres are not a number");
        }
        return farm;
    }

    private static JsonPrimitive scalar(JsonObject object, String key) {
        require(object.get(key) instanceof JsonPrimitive, key + " is missing");
        return object.getAsJsonPrimitive(key);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) throw new JsonParseException(otherwise);
    }
}
