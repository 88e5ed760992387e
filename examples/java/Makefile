GSON = /usr/share/java/gson.jar

build/farm/Main.class: $(wildcard farm/*.java) ../../adapters/CompatCheck.java
	javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC --release 8 -Xlint:all,-options -cp $(GSON) -d build $^
