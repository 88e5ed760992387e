package runtimes

func init() {
	needs["python"] = []string{"python3"}
	echoGames = append(echoGames, echoGame{"python", "python", "", "python3 echo.py", streams, ""})
}
