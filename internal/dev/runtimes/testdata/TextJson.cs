// A game on System.Text.Json. Its argument says which of the serializer's defaults it has overlooked, if any.
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;

string overlooked = args[0];
var members = new DefaultJsonTypeInfoResolver();
if (overlooked == "setters") members.Modifiers.Add(Hero.ForgetSetters);
var options = new JsonSerializerOptions { IncludeFields = overlooked != "fields", TypeInfoResolver = members };

// As a game does, it goes by way of a slot in the player's own folder.
string folder = Environment.GetFolderPath(Environment.SpecialFolder.ApplicationData, Environment.SpecialFolderOption.Create);
string slot = Path.Combine(folder, "slot.json");

new CompatCheck.Adapter
{
    Resave = save =>
    {
        File.WriteAllBytes(slot, save.Bytes);
        var hero = JsonSerializer.Deserialize<Hero>(File.ReadAllBytes(slot), options) ?? throw new JsonException("the save is null");
        return JsonSerializer.SerializeToUtf8Bytes(hero, options);
    },
}.RefuseOn<JsonException>().Serve();

sealed class Hero
{
    public int Version { get; set; }
    public string Name { get; set; } = "";
    public List<string> Items { get; set; } = [];
    public long Gold = 0;
    [JsonInclude]
    public long Level { get; private set; }

    // The serializer then treats Level as it would without its attribute.
    public static void ForgetSetters(JsonTypeInfo type)
    {
        foreach (var property in type.Properties.Where(p => p.Name == nameof(Level))) property.Set = null;
    }
}
