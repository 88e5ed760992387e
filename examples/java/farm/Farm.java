package farm;

import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All that a save holds. Gson runs a constructor, and so these defaults, only if it takes no arguments. */
final class Farm {
    enum Season { SPRING, SUMMER, AUTUMN, WINTER }

    static class Animal {
        String kind;
        String name;
    }

    static final class Hen extends Animal {
        long eggs;
    }

    static final class Cow extends Animal {
        double litres;
    }

    int version = Saves.VERSION;
    String farmer = "Robin";
    long gold = 50;
    double acres = 1.5;
    Season season = Season.SPRING;
    List<Animal> animals = new ArrayList<>();
    // Quests keep what they like here. As an Object, each number would come back as a double.
    Map<String, JsonPrimitive> quests = new LinkedHashMap<>();
    List<String> tools = new ArrayList<>(Arrays.asList("hoe"));

    void buy(int which) {
        String tool = which % 2 == 0 ? "scythe" : "plough";
        if (gold < 20 || tools.contains(tool)) return;
        gold -= 20;
        tools.add(tool);
    }

    void harvest(int days) {
        gold += (long) (days % 10) * tools.size();
        season = Season.values()[(season.ordinal() + 1) % Season.values().length];
    }
}
