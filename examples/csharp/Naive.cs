// The same saves, as a tutorial would write them. Do not copy this.

using System.Collections.Generic;
using Newtonsoft.Json;

class Chest
{
    public int Gold = 10;
    public bool Locked;
}

class SaveData
{
    public int Version = 3;
    public string Name = "Wren";
    public long Gold;
    public float Scale = 1;
    public List<string> Skills = new List<string> { "walk" };
    public Stack<string> Trail;
    public Dictionary<string, Chest> Chests = new Dictionary<string, Chest>();
    public object ModData;

    // The chest in the room that the player has walked into.
    Chest here = new Chest();

    public void Walk(string room)
    {
        if (!Chests.ContainsKey(room)) Chests[room] = new Chest();
        here = Chests[room];
    }

    public void Loot()
    {
        Gold += here.Gold;
        here.Gold = 0;
    }

    // From older versions.
    public int Coins { set { Gold = value; } }
    public string Zoom { set { Scale = float.Parse(value); } }
}

static class Naive
{
    static readonly JsonSerializerSettings Settings = new JsonSerializerSettings { TypeNameHandling = TypeNameHandling.Auto };

    static SaveData Load(string text)
    {
        SaveData data = JsonConvert.DeserializeObject<SaveData>(text, Settings) ?? new SaveData();
        data.Version = 3;
        data.Trail = data.Trail ?? new Stack<string>();
        return data;
    }

    static void Main()
    {
        SaveData game = null;
        new CompatCheck.Adapter
        {
            Start = () => game = new SaveData { Trail = new Stack<string>() },
            Load = save => game = Load(save.Text),
            Save = () => JsonConvert.SerializeObject(game, Settings),
            Actions =
            {
                { "walk", (which, amount) => game.Walk(which % 2 == 0 ? "hall" : "tower") },
                { "loot", (which, amount) => game.Loot() },
            },
        }.RefuseOn<JsonException>().Serve();
    }
}
