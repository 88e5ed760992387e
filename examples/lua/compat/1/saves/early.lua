return {["coins"]=12,["held"]={["id"]="pick",["wear"]=3},["music"]=true,["name"]="Ida",["oil"]=0.75,["tools"]={[1]={["id"]="pick",["wear"]=3},[2]={["id"]="drill",["wear"]=0}},["version"]=1}
