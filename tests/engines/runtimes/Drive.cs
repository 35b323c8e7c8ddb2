// Answers the commands that cases.py describes, and those that only the tests of C# use.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Xml.Serialization;
using Spritewright;

static class Drive
{
    static readonly Dictionary<string, Actor> Actors = new Dictionary<string, Actor>();
    static readonly Dictionary<string, string> States = new Dictionary<string, string>();
    static readonly XmlSerializer Serializer = new XmlSerializer(typeof(Actor.State));

    static void Main()
    {
        // Where a comma is the decimal point, the sheet must read the same.
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        var sheet = new Sheet(File.ReadAllText("hero.json"));
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var lines = File.ReadLines("commands.txt").Select(line => Answer(sheet, line.Split(' ')));
        Console.WriteLine(string.Join("\n", lines.Where(it => it != null).Select(it => string.Join(" ", it))));
    }

    static object[] Travel(Actor actor)
    {
        var travel = actor.TakeTravel();
        return new object[] { actor.X += travel.X, actor.Y += travel.Y };
    }

    static object Value(IReadOnlyDictionary<string, object> values, string key) => values.ContainsKey(key) ? values[key] : 0;

    static IEnumerable<object> Answer(Sheet sheet, string[] words)
    {
        if (words[0] == "actor")
        {
            var n = words.Skip(3).Select(double.Parse).ToArray();
            Actors[words[1]] = new Actor(sheet, words[2], n[1], n[2])
                { Speed = n[0], ScaleX = n[3], ScaleY = n[4], Angle = n[5], FlipX = n[6] == 1, FlipY = n[7] == 1 };
        }
        var actor = Actors[words[1]];
        var answer = new List<object>();
        switch (words[0])
        {
            case "actor":
            case "play":
                actor.Play(words[2], words[0] == "actor" || words[3] == "1");
                return null;
            case "speed":
                actor.Speed = double.Parse(words[2]);
                return null;
            case "stand":
                var other = Actors[words[2]];
                actor.X = other.X + double.Parse(words[3]); actor.Y = other.Y; actor.Angle = other.Angle;
                actor.ScaleX = other.ScaleX; actor.ScaleY = other.ScaleY; actor.FlipX = other.FlipX; actor.FlipY = other.FlipY;
                return null;
            case "wait":
                actor.Update(double.Parse(words[2]));
                return null;
            case "seek":
                actor.Seek(double.Parse(words[2]));
                return null;
            case "rearm":
                actor.Rearm(words[2] == "all" ? null : words[2]);
                return null;
            case "save":
                var text = new StringWriter();
                Serializer.Serialize(text, actor.Save());
                States[words[1]] = text.ToString();
                return null;
            case "restore":
                Actors[words[1]] = new Actor(sheet, "point0");
                Actors[words[1]].Restore((Actor.State)Serializer.Deserialize(new StringReader(States[words[1]])));
                return null;
            case "travel":
                return Travel(actor);
            case "clock":
                return new[] { actor.Frame, actor.Finished ? 1 : 0, actor.Time, Value(actor.Values(), "n"), Value(actor.Values(actor.Animation), "m") };
            case "held":
                var point = actor.Marker(words[2]);
                var turn = point.Angle * Math.PI / 180;
                return new object[] { Math.Cos(turn), Math.Sin(turn), point.FlipX ? 1 : 0, point.FlipY ? 1 : 0, point.Behind ? 1 : 0 };
            case "fight":
                var hits = 0;
                for (var n = 0; n < int.Parse(words[6]); n++)
                {
                    actor.Update(double.Parse(words[5]));
                    Travel(actor);
                    if (actor.Hit(words[2], Actors[words[3]], words[4]) != null) hits++;
                }
                return new object[] { hits };
            case "update":
                var events = actor.Update(double.Parse(words[2]));
                return new object[] { actor.Frame, actor.Finished ? 1 : 0 }.Concat(events.Select(values => values["n"]));
            case "markers":
                foreach (var s in actor.Markers())
                {
                    answer.AddRange(new[] { s.Values["n"], s.Left, s.Top, s.Right, s.Bottom });
                    answer.AddRange(s.Points.Select(p => p.X + " " + p.Y));
                }
                return answer;
            case "overlaps":
                return new object[] { actor.Overlaps(words[2], Actors[words[3]], words[4]) ? 1 : 0 };
            case "hit":
                var hit = actor.Hit(words[2], Actors[words[3]], words[4]);
                return hit == null ? new object[0] : new[] { hit.Values["n"], hit.Left, hit.Top };
            case "quads":
                return actor.Quads().SelectMany(q => new object[] {
                    q.Left, q.Top, q.Width, q.Height, q.X, q.Y, q.Radians, q.FlipX ? -q.ScaleX : q.ScaleX, q.FlipY ? -q.ScaleY : q.ScaleY });
            default:
                actor.DrawMarkers((p, q) => answer.AddRange(new object[] { p.X, p.Y, q.X, q.Y }));
                return answer;
        }
    }
}
